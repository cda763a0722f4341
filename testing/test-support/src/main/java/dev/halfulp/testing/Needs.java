package dev.halfulp.testing;

import dev.halfulp.internal.toolchain.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** What a test cannot run without. */
public final class Needs {
    private Needs() {}

    /** Skips the test, by the tool's name, if a tool is missing; with {@code CI=true} that is a failure. */
    public static void tools(Tool... tools) {
        for (Tool tool : tools) {
            if ("true".equals(System.getenv("CI"))) {
                tool.require();
            }
            skipUnless(tool.find().isPresent(), tool.absence());
        }
    }

    /** A file of the public test data, which lies beside the repository. Skips the test where it is absent. */
    public static Path sharedData(String name) {
        Path file = repository().resolve("../shared/data").resolve(name).normalize();
        skipUnless(Files.exists(file), "the public test data " + file + " is absent");
        return file;
    }

    public static Path repository() {
        return Path.of(System.getProperty("halfulp.root"));
    }

    private static void skipUnless(boolean present, String reason) {
        if (!present) {
            System.err.println("SKIPPED: " + reason);
            Assumptions.abort(reason);
        }
    }
}
