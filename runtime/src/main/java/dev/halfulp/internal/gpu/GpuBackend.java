package dev.halfulp.internal.gpu;

import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.map.GpuExecutable;
import dev.halfulp.internal.gpu.map.GpuRows;
import dev.halfulp.internal.gpu.map.RowSchedule;
import dev.halfulp.internal.gpu.product.GpuProduct;
import dev.halfulp.internal.gpu.product.MatrixProbe;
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
import dev.halfulp.internal.spi.Walker;
import java.util.List;

/** A GPU with the schedule for each kind of work. */
public final class GpuBackend extends GpuDevice {
    private final MatrixProbe matrices = new MatrixProbe(this);

    public GpuBackend(Driver driver) {
        super(driver);
    }

    @Override
    public Executable compile(Kernel kernel) {
        return new GpuExecutable(this, kernel);
    }

    @Override
    public int longestRowOnChip() {
        return RowSchedule.LONGEST;
    }

    @Override
    public Executable compile(RowKernel kernel) {
        return new GpuRows(this, kernel);
    }

    @Override
    public Multiplier compile(Contraction contraction) {
        return new GpuProduct(
                this, contraction.order().isInteger() ? matrices.dialect() : driver().dialect(), contraction);
    }

    @Override
    public Walker compile(Forest forest) {
        return new GpuWalk(this, forest);
    }

    @Override
    public void scan(List<Scan> scans) {
        inBatch(() -> GpuSearch.run(this, scans));
    }

    @Override
    public void scanEach(List<List<Scan>> searches) {
        inBatch(() -> GpuPairs.run(this, searches));
    }

    @Override
    public boolean prefilters(long indexRows, int rows, int rowBytes) {
        return GpuPrefilter.pays(indexRows, rows, rowBytes);
    }
}
