package dev.halfulp.internal.bridge;

import dev.halfulp.Device;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Walker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A back end that computes nothing, and keeps the kernels that expressions ask it for. */
public final class Tracer implements Backend {
    /** One run of a kernel. If that is the epilogue of a product, the contraction and its factors are not null. */
    public record Launch(Kernel kernel, Arguments arguments, Contraction contraction, Factors factors) {}

    private final List<Launch> launches = new ArrayList<>();

    /** What some work on a device would run, in order. */
    public static List<Launch> launchesOf(Consumer<Device> work) {
        var tracer = new Tracer();
        try (Device device = Internals.device(tracer)) {
            work.accept(device);
        }
        return tracer.launches;
    }

    /** The distinct kernels of those launches that are not products. */
    public static List<Kernel> kernelsOf(Consumer<Device> work) {
        Set<Kernel> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return launchesOf(work).stream()
                .filter(launch -> launch.contraction() == null)
                .map(Launch::kernel)
                .filter(seen::add)
                .toList();
    }

    /** Memory that holds nothing, and is known by when it was allocated, counting from 0. */
    public record Placeholder(int serial) implements Memory {
        @Override
        public void clear(long bytes) {}

        @Override
        public void write(long offset, MemorySegment source) {}

        @Override
        public void read(long offset, MemorySegment target) {}

        @Override
        public void close() {}
    }

    private int allocations;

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
        return new Placeholder(allocations++);
    }

    @Override
    public Multiplier compile(Contraction contraction) {
        return (factors, arguments) ->
                launches.add(new Launch(contraction.epilogue(), arguments, contraction, factors));
    }

    @Override
    public Walker compile(Forest forest) {
        return (_, _, _, _, _, _, _) -> {};
    }

    @Override
    public void scan(List<Scan> scans) {}

    @Override
    public Executable compile(Kernel kernel) {
        return arguments -> {
            launches.add(new Launch(kernel, arguments, null, null));
            return 0;
        };
    }

    @Override
    public void close() {}
}
