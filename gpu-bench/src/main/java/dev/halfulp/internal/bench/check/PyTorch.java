package dev.halfulp.internal.bench.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.halfulp.internal.toolchain.ToolException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** A Python process that times work in PyTorch. It runs {@code time_pytorch.py}, and exchanges lines of JSON with it. */
final class PyTorch implements AutoCloseable {
    private static final Gson GSON = new Gson();

    /**
     * Work as Python source.
     *
     * @param setup statements that make the operands
     * @param call an expression that does what one blocking call of ours does, short of waiting for the device
     * @param kernels the part of it that runs on the device, or an empty string if there is none
     */
    record Work(String setup, String call, String kernels) {
        Work(String setup, String kernels) {
            this(setup, kernels, kernels);
        }
    }

    private record Request(Work work, CallTimer timer) {}

    private record Reply(String error, String description, CallTimer.Times times) {}

    private final Process process;
    private final String description;

    /**
     * Starts PyTorch on the hardware of one of our devices.
     *
     * @throws ToolException if there is no Python, no PyTorch, or no such device in it
     */
    PyTorch(String python, String device, String deviceDescription, int threads) {
        try {
            process = new ProcessBuilder(List.of(python, "-c", script(), device, deviceDescription, "" + threads))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new ToolException("cannot run " + python);
        }
        try {
            description = receive().description();
        } catch (ToolException e) {
            close();
            throw e;
        }
    }

    /** Its version and its device. */
    String description() {
        return description;
    }

    CallTimer.Times time(Work work, CallTimer timer) {
        try {
            BufferedWriter requests = process.outputWriter(UTF_8);
            requests.write(GSON.toJson(new Request(work, timer)) + "\n");
            requests.flush();
        } catch (IOException e) {
            throw new ToolException("Python has ended");
        }
        return receive().times();
    }

    private Reply receive() {
        Reply reply = process.inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith("{"))
                .findFirst()
                .map(line -> GSON.fromJson(line, Reply.class))
                .orElseThrow(() -> new ToolException("Python has ended"));
        if (reply.error() != null) {
            throw new ToolException(reply.error());
        }
        return reply;
    }

    private static String script() {
        try (InputStream script = PyTorch.class.getResourceAsStream("time_pytorch.py")) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
