package dev.halfulp.internal.bench.check;

import dev.halfulp.internal.toolchain.ToolException;
import java.util.Map;

/** A Python process that times work in PyTorch. It runs {@code time_pytorch.py}. */
final class PyTorch implements AutoCloseable {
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

    private record Reply(CallTimer.Times times) {}

    private final Python process;

    /**
     * Starts PyTorch on the hardware of one of our devices.
     *
     * @throws ToolException if there is no Python, no PyTorch, or no such device in it
     */
    PyTorch(String python, String device, String deviceDescription, int threads) {
        process = new Python(python, "time_pytorch.py", device, deviceDescription, "" + threads);
    }

    /** Its version and its device. */
    String description() {
        return process.description;
    }

    /** Runs statements whose names all later work may use. */
    void prepare(String statements) {
        process.ask(Map.of("shared", statements), Reply.class);
    }

    CallTimer.Times time(Work work, CallTimer timer) {
        return process.ask(new Request(work, timer), Reply.class).times();
    }

    @Override
    public void close() {
        process.close();
    }
}
