package dev.halfulp.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import dev.halfulp.testing.Subprocess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Asks Hugging Face's tokenizers and ONNX Runtime. */
final class Oracle {
    private Oracle() {}

    /** The lines that one of the tests' scripts prints. */
    static List<String> python(String script, List<?> arguments) {
        Needs.tools(Tool.ONNX_RUNTIME, Tool.TOKENIZERS);
        Path file = Needs.repository().resolve("libraries/text/src/test/python").resolve(script);
        var command = new ArrayList<>(List.of(Tool.ONNX_RUNTIME.require().toString(), file.toString()));
        arguments.forEach(argument -> command.add(argument.toString()));
        Subprocess result = Subprocess.run(Map.of(), command);
        assertEquals(0, result.status(), result.err());
        return result.out().lines().toList();
    }
}
