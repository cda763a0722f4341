# shellcheck shell=bash
# Starts the halfulp command. Sourced in a checkout and in the packaged archive alike.

# launch JAVA FOLDER ARGUMENT...: runs FOLDER/halfulp.jar. HALFULP_JAVA_OPTIONS may hold more flags for the JVM.
launch() {
  local java=$1 folder=$2 extra
  shift 2
  local flags=(-XX:+UseSerialGC -XX:-UsePerfData -XX:MaxDirectMemorySize=1024t -Xlog:disable)
  # JMH, in the benchmarks, uses sun.misc.Unsafe.
  flags+=(--sun-misc-unsafe-memory-access=allow)
  [[ -t 2 ]] && flags+=(-Dhalfulp.terminal=true)
  [[ -f $folder/halfulp.jsa ]] && flags+=("-XX:SharedArchiveFile=$folder/halfulp.jsa")
  # In the C locale the JVM could not open a file whose name is not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
  read -ra extra <<<"${HALFULP_JAVA_OPTIONS:-}"
  exec "$java" "${flags[@]}" "${extra[@]}" -jar "$folder/halfulp.jar" "$@"
}
