package dev.halfulp.internal.spi;

import dev.halfulp.Device;
import dev.halfulp.internal.ir.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A back end that computes nothing, and keeps the kernels that expressions ask it for. */
public final class Tracer implements Backend {
    private final List<Kernel> kernels = new ArrayList<>();

    /** The kernels that some work on a device would run, in order. */
    public static List<Kernel> kernelsOf(Consumer<Device> work) {
        var tracer = new Tracer();
        try (Device device = Backends.asDevice(tracer)) {
            work.accept(device);
        }
        return tracer.kernels;
    }

    private Tracer() {}

    @Override
    public String name() {
        return "tracer";
    }

    @Override
    public String description() {
        return "records kernels";
    }

    @Override
    public long maxBytes() {
        return HostMemory.MAX_BYTES;
    }

    @Override
    public Memory allocate(long bytes) {
        return new HostMemory(bytes);
    }

    @Override
    public Executable compile(Kernel kernel) {
        kernels.add(kernel);
        return _ -> 0;
    }

    @Override
    public void close() {}
}
