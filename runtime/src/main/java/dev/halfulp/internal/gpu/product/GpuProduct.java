package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.map.KernelLaunch;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Multiplier;

/** The host's side of a {@link ProductProgram}. */
public final class GpuProduct implements Multiplier {
    private record Key(String contraction, ProductProgram schedule) {}

    private final GpuDevice device;
    private final Contraction contraction;
    private final String fingerprint;

    public GpuProduct(GpuDevice device, Contraction contraction) {
        this.device = device;
        this.contraction = contraction;
        this.fingerprint = contraction.fingerprint();
    }

    @Override
    public void run(Factors factors, Arguments epilogue) {
        Dialect dialect = device.driver().dialect();
        KernelLaunch launch = ProductProgram.launch(contraction, factors, epilogue, dialect);
        var schedule = ProductProgram.of(contraction, factors, launch.variant(), dialect);
        long groups = schedule.groups(factors);
        for (long first = 0; first < groups; first += WorkGroups.MOST) {
            device.launch(
                    new Key(fingerprint, schedule),
                    () -> schedule.program(contraction, dialect),
                    (int) Math.min(WorkGroups.MOST, groups - first),
                    launch.memories,
                    launch.wordsAnd(ProductProgram.words(factors, first)));
        }
    }
}
