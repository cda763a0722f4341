package dev.halfulp.internal.bench.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.halfulp.internal.toolchain.ToolException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A process that runs one of this package's scripts, and exchanges lines of JSON with it. The first line describes the peer. A
 * line that has an {@code error} becomes a {@link ToolException}.
 */
final class Python implements AutoCloseable {
    private static final Gson GSON = new Gson();

    /** The peer's version and its device. */
    final String description;

    private final Process process;

    Python(String python, String script, String... arguments) {
        var command = new ArrayList<>(List.of(python, "-c", source(script)));
        command.addAll(List.of(arguments));
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new ToolException("cannot run " + python);
        }
        try {
            description = receive().get("description").getAsString();
        } catch (ToolException e) {
            close();
            throw e;
        }
    }

    <T> T ask(Object request, Class<T> reply) {
        try {
            BufferedWriter requests = process.outputWriter(UTF_8);
            requests.write(GSON.toJson(request) + "\n");
            requests.flush();
        } catch (IOException e) {
            throw new ToolException("Python has ended");
        }
        return GSON.fromJson(receive(), reply);
    }

    private JsonObject receive() {
        JsonObject reply = process.inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith("{"))
                .findFirst()
                .map(line -> GSON.fromJson(line, JsonObject.class))
                .orElseThrow(() -> new ToolException("Python has ended"));
        if (reply.has("error")) {
            throw new ToolException(reply.get("error").getAsString());
        }
        return reply;
    }

    private static String source(String script) {
        try (InputStream source = Python.class.getResourceAsStream(script)) {
            return new String(source.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
