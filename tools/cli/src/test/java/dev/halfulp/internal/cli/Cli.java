package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.testing.Subprocess;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** Runs the command in this JVM. */
final class Cli {
    private Cli() {}

    static Subprocess run(String... arguments) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int status = Halfulp.run(new Console(out, new PrintStream(err, true, UTF_8)), arguments);
        return new Subprocess(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** What a run that must succeed prints. */
    static String output(String... arguments) {
        Subprocess result = run(arguments);
        assertEquals(0, result.status(), result.err());
        return result.out();
    }

    /** Checks that a run fails with one line, and prints no result. */
    static void assertRefused(int status, String cause, String... arguments) {
        Subprocess result = run(arguments);
        assertEquals(status, result.status(), result.err());
        assertEquals("", result.out());
        assertEquals(1, result.err().lines().count(), result.err());
        assertTrue(result.err().contains(cause), result.err());
    }
}
