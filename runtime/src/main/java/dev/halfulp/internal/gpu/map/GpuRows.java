package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.RowKernel;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Executable;

/** The host's side of a {@link RowSchedule}. */
public final class GpuRows implements Executable {
    private record Key(String kernel, Variant variant, RowSchedule schedule) {}

    private final GpuDevice device;
    private final RowKernel kernel;
    private final String fingerprint;
    private final long cost;

    public GpuRows(GpuDevice device, RowKernel kernel) {
        this.device = device;
        this.kernel = kernel;
        this.fingerprint = kernel.fingerprint();
        this.cost = ElementCost.of(kernel);
    }

    @Override
    public long run(Arguments arguments) {
        Dialect dialect = device.driver().dialect();
        var launch = new KernelLaunch(kernel.map(), arguments, 0, arguments.columns(), dialect);
        var variant = new Variant(false, launch.variant().pointers());
        var schedule = RowSchedule.of((int) arguments.columns());
        long rows = arguments.length() / arguments.columns();
        long workOfGroup = cost * arguments.columns() * schedule.rowsOfGroup();
        long most = Math.clamp(device.driver().maxWork() / workOfGroup, 1L, WorkGroups.MOST) * schedule.rowsOfGroup();
        for (long first = 0; first < rows; first += most) {
            device.launch(
                    new Key(fingerprint, variant, schedule),
                    () -> schedule.program(kernel, variant, dialect),
                    (int) Math.ceilDiv(Math.min(most, rows - first), schedule.rowsOfGroup()),
                    launch.memories,
                    launch.wordsAnd(rows, first));
        }
        return 0;
    }
}
