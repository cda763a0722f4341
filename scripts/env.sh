# shellcheck shell=bash
# Sourced by the other scripts: finds the repository, a JDK 25 and Maven, and builds the command.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

die() {
  echo "halfulp: $*" >&2
  exit 2
}

# Reads the version from the JDK's release file, which is much quicker than starting it.
is_jdk_25() {
  local line
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while IFS= read -r line; do
    [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)) && return 0
  done <"$1/release"
  return 1
}

find_jdk() {
  local home javac
  javac=$(readlink -f "$(command -v javac || true)" 2>/dev/null || true)
  for home in "${JAVA_HOME:-}" "${javac%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* {,"${HOME:-}"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    if [[ -n $home ]] && is_jdk_25 "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  die "no JDK 25 found; install one (the package openjdk-25-jdk, or Temurin 25 from adoptium.net), or set JAVA_HOME"
}

maven() {
  command -v mvn >/dev/null || die "Maven is needed to build; install it (the package maven) so that mvn is on the PATH"
  (cd "$root" && mvn --batch-mode --no-transfer-progress "$@")
}

stamp=$root/tools/cli/target/built

# Folders count too: their times show a file that has been deleted.
is_built() {
  [[ -z ${TORNADOVM_HOME:-} ]] || compgen -G "$root/tools/cli/target/lib/halfulp-tornadovm-*" >/dev/null || return 1
  [[ -f $stamp && -z $(find "$root"/pom.xml "$root"/{runtime,kernels-*,gpu-bench,{libraries,tools,testing}/*}/{pom.xml,src/main} -newer "$stamp" -print -quit) ]]
}

# The command works without its cache, and only starts more slowly.
mark_built() {
  local folder=$root/tools/cli/target
  make_cache "$JAVA_HOME/bin/java" "$folder" &>"$folder/cache.log" || true
  touch "$stamp"
}

build_if_needed() {
  is_built && return
  mkdir -p "$root/target" || die "cannot build in $root"
  (
    # Commands that start together build once.
    if command -v flock >/dev/null; then flock 9; fi
    is_built && exit
    echo "halfulp: building" >&2
    # The jar lists its libraries, and those change with TORNADOVM_HOME.
    rm -rf "$root"/tools/cli/target/{halfulp.jar,lib}
    if ! maven --quiet package --projects tools/cli --also-make -Dmaven.test.skip >"$root/target/build.log" 2>&1 </dev/null; then
      cat "$root/target/build.log" >&2
      die "the build failed"
    fi
    mark_built
  ) 9<"$root/pom.xml"
}

# shellcheck source=scripts/launch.sh
source "$root/scripts/launch.sh"
find_jdk
