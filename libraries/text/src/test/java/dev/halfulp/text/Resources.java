package dev.halfulp.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Files of the class path: published models, and the scripts that ask the oracles. */
final class Resources {
    private Resources() {}

    static Path copy(String name, Path to) throws IOException {
        try (InputStream stream = Resources.class.getResourceAsStream(name)) {
            Files.createDirectories(to.getParent());
            Files.copy(stream, to);
            return to;
        }
    }

    /** The lines that a script prints. */
    static List<String> python(String script, Path scratch, List<?> arguments) throws IOException {
        Needs.tools(Tool.ONNX_RUNTIME, Tool.TOKENIZERS);
        Path file = copy(script, Files.createTempDirectory(scratch, "script").resolve(script));
        var command = new ArrayList<>(List.of(Tool.ONNX_RUNTIME.require().toString(), file.toString()));
        arguments.forEach(argument -> command.add(argument.toString()));
        Subprocess result = Subprocess.run(Map.of(), command);
        assertEquals(0, result.status(), result.err());
        return result.out().lines().toList();
    }
}
