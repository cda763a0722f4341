package dev.halfulp.internal.simt;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Multiplier;

/** The host's side of a {@link ProductSchedule}. */
final class GpuProduct implements Multiplier {
    private record Key(String contraction, ProductSchedule schedule) {}

    private final GpuBackend device;
    private final Contraction contraction;
    private final String fingerprint;

    GpuProduct(GpuBackend device, Contraction contraction) {
        this.device = device;
        this.contraction = contraction;
        this.fingerprint = contraction.fingerprint();
    }

    @Override
    public void run(Factors factors, Arguments epilogue) {
        Dialect dialect = device.driver().dialect();
        KernelLaunch launch = ProductSchedule.launch(contraction, factors, epilogue, dialect);
        var schedule = ProductSchedule.of(contraction, factors, launch.variant(), dialect);
        long groups = schedule.groups(factors);
        for (long first = 0; first < groups; first += Schedules.MAX_GROUPS) {
            device.launch(
                    new Key(fingerprint, schedule),
                    () -> schedule.program(contraction, dialect),
                    (int) Math.min(Schedules.MAX_GROUPS, groups - first),
                    launch.memories,
                    launch.wordsAnd(ProductSchedule.words(factors, first)));
        }
    }
}
