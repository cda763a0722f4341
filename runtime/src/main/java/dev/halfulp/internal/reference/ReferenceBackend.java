package dev.halfulp.internal.reference;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Walker;
import java.util.List;

/** The {@code reference} device. */
public final class ReferenceBackend implements Backend {
    public static final String NAME = "reference";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String description() {
        return "plain interpreter that defines each operation";
    }

    @Override
    public long maxBytes() {
        return HostMemory.MAX_BYTES;
    }

    @Override
    public Memory allocate(long bytes) {
        return HostMemory.of(bytes);
    }

    @Override
    public Executable compile(Kernel kernel) {
        return arguments -> new ReferenceRun(kernel, arguments).run();
    }

    @Override
    public Multiplier compile(Contraction contraction) {
        return new ReferenceProduct(contraction);
    }

    @Override
    public Walker compile(Forest forest) {
        return new ReferenceWalk(forest);
    }

    @Override
    public void scan(List<Scan> scans) {
        scans.forEach(ReferenceScan::run);
    }

    @Override
    public void close() {}
}
