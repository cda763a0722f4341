package dev.halfulp.internal.bench.cold;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Finds the program behind a name for Python. */
final class Interpreter {
    private Interpreter() {}

    /** The name may be that of a version manager's script, whose own start-up must not count as the peer's time. */
    static String behind(String python, Path log) {
        return Run.of(List.of(python, "-c", "import sys; print(sys.executable)"), Map.of(), log)
                .output()
                .strip();
    }
}
