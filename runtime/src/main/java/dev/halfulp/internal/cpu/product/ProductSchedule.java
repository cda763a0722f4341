package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Workers;
import dev.halfulp.internal.cpu.map.KernelLoops;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Multiplier;

/** A product of floats on the CPU, in strips of columns whose panels fit in the second-level cache. */
public final class ProductSchedule implements Multiplier {
    private final Contraction contraction;
    private final KernelLoops epilogue;
    private final boolean storesSums;
    private final SharedLoops loops;
    private final Workers workers;

    public ProductSchedule(Contraction contraction, SharedLoops loops, Workers workers) {
        this.contraction = contraction;
        this.epilogue = new KernelLoops(contraction.epilogue(), loops.emitter);
        this.storesSums = Epilogue.isNeedless(contraction, loops.emitter);
        this.loops = loops;
        this.workers = workers;
    }

    @Override
    public void run(Factors given, Arguments arguments) {
        boolean swaps = isBetterSwapped(given);
        Factors factors = swaps ? given.transposed() : given;
        ProductWorker.Route route = swaps
                ? ProductWorker.Route.SWAPPED
                : storesSums ? ProductWorker.Route.DIRECT : ProductWorker.Route.PLAIN;
        var pieces = new Pieces(
                factors,
                workers.threads(),
                TileGrid.panelWidth(contraction.left().arithmetic(), loops.emitter),
                ProductWorker.widestStrip(contraction, factors, loops.emitter),
                Pieces.LEAST_BAND);
        workers.run(pieces.parts, (part, scratch) -> {
            var results = new Epilogue(contraction, epilogue, loops, given, arguments, scratch);
            var worker = new ProductWorker(contraction, factors, results, route, loops, scratch);
            pieces.run(part, worker::multiply);
            worker.finish();
        });
    }

    @Override
    public void release() {
        epilogue.close();
    }

    /**
     * Whether {@code A B} is better computed as the transpose of {@code B' A'}, as a linear model's is. Then a few rows are packed
     * in place of many columns, which sums in lanes would have to transpose and reorder, and those are read where they lie.
     */
    private boolean isBetterSwapped(Factors factors) {
        return contraction.order() == Contraction.Order.LANES
                && factors.right().depthStride() == 1
                && factors.depth() >= Summation.LANES
                && factors.rows() <= Math.min(factors.depth(), factors.columns()) / 4;
    }
}
