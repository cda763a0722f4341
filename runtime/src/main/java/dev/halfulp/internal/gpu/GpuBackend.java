package dev.halfulp.internal.gpu;

import dev.halfulp.internal.gpu.check.ScheduleChecks;
import dev.halfulp.internal.gpu.check.ScheduleKind;
import dev.halfulp.internal.gpu.device.BinaryCache;
import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.map.GpuExecutable;
import dev.halfulp.internal.gpu.map.GpuRows;
import dev.halfulp.internal.gpu.map.RowSchedule;
import dev.halfulp.internal.gpu.product.GpuProduct;
import dev.halfulp.internal.gpu.product.MatrixProbe;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.search.GpuPairs;
import dev.halfulp.internal.gpu.search.GpuPrefilter;
import dev.halfulp.internal.gpu.search.GpuSearch;
import dev.halfulp.internal.gpu.trees.GpuWalk;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.RowKernel;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Multiplier;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Tiling;
import dev.halfulp.internal.spi.Walker;
import java.util.List;
import java.util.Optional;

/** A GPU with the schedule for each kind of work. */
public final class GpuBackend extends GpuDevice {
    private final MatrixProbe matrices = new MatrixProbe(this);

    /** Null unless the schedules are checked. */
    private volatile ScheduleChecks checks;

    public GpuBackend(Driver driver) {
        super(driver);
    }

    @Override
    public void checkSchedules(boolean now) {
        checkSchedules(now, BinaryCache.ofUser(System.getenv()));
    }

    /** As {@link #checkSchedules(boolean)}, with the cache in which a pass is recorded. */
    public void checkSchedules(boolean now, Optional<BinaryCache> verdicts) {
        checks = new ScheduleChecks(this, verdicts);
        if (now) {
            checks.requireAll();
        }
    }

    private void check(ScheduleKind schedule) {
        if (checks != null) {
            checks.require(schedule);
        }
    }

    @Override
    public Executable compile(Kernel kernel) {
        check(ScheduleKind.of(kernel));
        return new GpuExecutable(this, kernel);
    }

    /**
     * A tile fits the second-level cache of a large card, and its products have a work-group for each multiprocessor.
     */
    @Override
    public Tiling tiling() {
        return new Tiling(32 << 20, 1 << 14, 1);
    }

    @Override
    public boolean queuesWork() {
        return true;
    }

    @Override
    public int longestRowOnChip() {
        return RowSchedule.LONGEST;
    }

    @Override
    public Executable compile(RowKernel kernel) {
        check(ScheduleKind.ROWS);
        return new GpuRows(this, kernel);
    }

    @Override
    public Multiplier compile(Contraction contraction) {
        check(ScheduleKind.of(contraction));
        return new GpuProduct(
                this, contraction.order().isInteger() ? integerDialect() : driver().dialect(), contraction);
    }

    @Override
    public Dialect integerDialect() {
        return apart(matrices::dialect);
    }

    @Override
    public Walker compile(Forest forest) {
        check(ScheduleKind.TREES);
        return new GpuWalk(this, forest);
    }

    @Override
    public void scan(List<Scan> scans) {
        check(ScheduleKind.SCAN);
        if (scans.stream().anyMatch(scan -> scan.codes() != null)) {
            check(ScheduleKind.PREFILTER);
        }
        inBatch(() -> GpuSearch.run(this, scans));
    }

    @Override
    public void scanEach(List<List<Scan>> searches) {
        check(ScheduleKind.SCAN);
        check(ScheduleKind.PAIRS);
        inBatch(() -> GpuPairs.run(this, searches));
    }

    @Override
    public boolean prefilters(long indexRows, int rows, int rowBytes) {
        return GpuPrefilter.pays(indexRows, rows, rowBytes);
    }
}
