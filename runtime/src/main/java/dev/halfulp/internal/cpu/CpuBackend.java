package dev.halfulp.internal.cpu;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.reference.ReferenceBackend;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import dev.halfulp.internal.spi.Scan;

/** The {@code cpu} device. */
public final class CpuBackend implements Backend {
    public static final String NAME = "cpu";

    private final CpuSettings settings;
    private final Workers workers;
    private final SmallBlocks smallBlocks = new SmallBlocks();

    public CpuBackend(CpuSettings settings) {
        this.settings = settings;
        this.workers = new Workers(settings.threads());
    }

    /** Whether any vector code is still waiting for the JIT, so that scalar code stands in for it. */
    public static boolean isWarmingUp() {
        return Warmer.isBusy();
    }

    /** How many vector loops the JIT has failed to compile well, so that scalar code does their work for good. */
    public static int loopsLeftScalar() {
        return Warmer.givenUp();
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String description() {
        return System.getProperty("os.arch") + ", "
                + (settings.vectorBits() == 0 ? "scalar code, " : settings.vectorBits() + "-bit vectors, ")
                + settings.threads() + (settings.threads() == 1 ? " thread" : " threads");
    }

    @Override
    public long maxBytes() {
        return HostMemory.MAX_BYTES;
    }

    @Override
    public Memory allocate(long bytes) {
        return smallBlocks.take(bytes);
    }

    @Override
    public Executable compile(Kernel kernel) {
        return new CpuExecutable(kernel, settings, workers);
    }

    @Override
    public Multiplier compile(Contraction contraction) {
        return new ReferenceBackend().compile(contraction);
    }

    @Override
    public void scan(Scan scan) {
        try (var workspace = new Workspace(smallBlocks)) {
            CpuScan.run(scan, settings, workers, workspace);
        }
    }

    @Override
    public void close() {
        workers.close();
    }
}
