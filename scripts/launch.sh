# shellcheck shell=bash
# Starts the halfulp command. Sourced in a checkout and in the packaged archive alike.

# Adds the flags that a TornadoVM SDK lists for itself, but for its collector and its module path: that holds the
# current folder, and old copies of JMH and Lucene that would hide ours.
add_tornado_flags() {
  local list=$TORNADOVM_HOME/tornado-argfile.template line jar modules=
  [[ -r $list ]] || list=$TORNADOVM_HOME/tornado-argfile
  if [[ ! -r $list ]]; then
    echo "halfulp: TORNADOVM_HOME is not a TornadoVM SDK: there is no $list" >&2
    exit 2
  fi
  for jar in "$TORNADOVM_HOME"/share/java/tornado/*.jar; do
    [[ ${jar##*/} =~ ^(jmh|lucene|tornado-(benchmarks|examples|fuzz|unittests)) ]] || modules+=:$jar
  done
  while read -r line; do
    line=${line//\$\{TORNADOVM_HOME\}/"$TORNADOVM_HOME"}
    case $line in
      "" | "#"* | -XX:+Use*GC) ;;
      --module-path*) flags+=("--module-path=${modules#:}") ;;
      --*" "*) line=${line/ALL-SYSTEM,/} && flags+=("${line/ /=}") ;;
      *) flags+=("$line") ;;
    esac
  done <"$list"
  flags+=(-Dtornado.recover.bailout=false -Dtornado.device.memory=1024GB)
}

# A file of flags, which halfulp.cmd reads too. Both scripts that source this one name it by its full path.
jvm_flags=@${BASH_SOURCE[0]%/*}/jvm.options

# make_cache JAVA FOLDER: writes the JDK's ahead-of-time cache for FOLDER/halfulp.jar, which shortens every start. It
# holds no machine code, so that it suits any processor.
make_cache() {
  rm -f "$2/halfulp.aot"
  (cd "$2" && "$1" "$jvm_flags" -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:-AOTStubCaching -XX:-AOTRecordTraining \
    -XX:AOTCacheOutput=halfulp.aot -Dhalfulp.rehearse=true -jar "$2/halfulp.jar") && [[ -f $2/halfulp.aot ]]
}

# is_short ARGUMENT...: whether a job will be over before the JIT's optimising compiler has paid for the time that it takes.
# Searching and scoring run in generated code, so the time in Java grows with what is parsed. A job is short if no file is over
# 24 MB, or 512 MB for binary vectors to search. The size of a folder, a pipe or a gzipped file is unknown.
is_short() {
  [[ ${1:-} == knn || ${1:-} == predict ]] || return 1
  [[ $HOSTTYPE =~ ^(x86_64|aarch64|arm64)$ && ${HALFULP_JAVA_OPTIONS:-} != *halfulp.cpu.* ]] || return 1
  local word files=() parsed=()
  [[ $1 != knn ]] || parsed=(! -name '*.npy' ! -name '*.fvecs')
  for word; do
    [[ -e $word ]] || word=${word#*=}
    [[ $word != - && $word != reference && $word != *.gz && (-f $word || ! -e $word) ]] || return 1
    [[ -f $word ]] || continue
    [[ $word == /* ]] && files+=("$word") || files+=("./$word")
  done
  ((${#files[@]} > 0)) || return 1
  [[ -z $(find -L "${files[@]}" -size +524288k -o -size +24576k ${parsed[@]+"${parsed[@]}"}) ]]
}

# launch JAVA FOLDER ARGUMENT...: runs FOLDER/halfulp.jar. HALFULP_JAVA_OPTIONS may hold more flags for the JVM.
launch() {
  local java=$1 folder=$2 extra
  shift 2
  local flags=("$jvm_flags")
  # The build has unpacked the native library of Parquet's usual codec. On other systems Snappy unpacks it in each run.
  local snappy=-Dorg.xerial.snappy.lib.path=$folder/lib/org/xerial/snappy/native
  case $OSTYPE in
    linux | linux-gnu) flags+=("$snappy/Linux/$HOSTTYPE") ;;
    darwin*) flags+=("$snappy/Mac/${HOSTTYPE/arm64/aarch64}") ;;
  esac
  # The Vector API is a peer of these two commands. The cold suite starts the command anew.
  local compares=
  case ${1:-} in accuracy | bench) compares=1 && flags+=(--add-modules=jdk.incubator.vector "-Dhalfulp.launcher=$0") ;; esac
  [[ -t 2 ]] && flags+=(-Dhalfulp.terminal=true)
  # The packaged JVM lacks the compiler interface that TornadoVM needs.
  if [[ -n ${TORNADOVM_HOME:-} && ! -d $folder/jvm ]]; then
    add_tornado_flags
  elif [[ -f $folder/halfulp.aot && -z $compares ]]; then
    # With a module added the JVM would refuse the cache, and its own as well.
    flags+=("-XX:AOTCache=$folder/halfulp.aot")
    # Inlining these into each of their callers costs the JIT more time than a job ever wins back.
    flags+=(-XX:CompileCommand=quiet "-XX:CompileCommand=dontinline,java.lang.foreign.MemorySegment::copy")
    flags+=("-XX:CompileCommand=dontinline,dev.halfulp.internal.cpu.codegen.MachineCode\$Call::run")
    if is_short "$@"; then flags+=(-XX:TieredStopAtLevel=1); fi
  fi
  # In the C locale the JVM could not open a file whose name is not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  read -ra extra <<<"${HALFULP_JAVA_OPTIONS:-}"
  # Under set -u, the bash 3.2 of macOS takes an empty array for an unset one.
  exec "$java" "${flags[@]}" ${extra[@]+"${extra[@]}"} -jar "$folder/halfulp.jar" "$@"
}
