# shellcheck shell=bash
# Sourced by the other scripts: finds the repository, a JDK 25 and Maven.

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
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* /Library/Java/JavaVirtualMachines/*/Contents/Home; do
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

find_jdk
