package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.loop.Workers;
import dev.halfulp.internal.cpu.map.KernelLoops;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Multiplier;

/**
 * A matrix product on the CPU. The result is cut into strips of columns whose panels fit in the second-level cache, and where
 * there are too few of those to share between the threads, into bands of rows as well.
 */
public final class ProductSchedule implements Multiplier {
    /** About the products, and the elements of the right factor, that are worth waking a thread for. */
    private static final double LEAST_WORK = 1 << 20;

    private static final int COST_OF_READING = 16;

    /** A band packs the right factor for itself, so it should have many rows to use that on. */
    private static final int LEAST_BAND = 40 * Tile.ROWS;

    private static final int PARTS_OF_A_THREAD = 8;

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
    public void run(Factors factors, Arguments arguments) {
        var run = new Run(factors, arguments);
        workers.run(run.parts, run);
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

    private final class Run implements Workers.Job {
        private final Factors given;
        private final Factors factors;
        private final ProductWorker.Route route;
        private final Arguments arguments;
        private final int strip;
        private final int strips;
        private final int band;
        private final int bands;
        private final long pieces;
        private final int parts;

        Run(Factors given, Arguments arguments) {
            this.given = given;
            if (isBetterSwapped(given)) {
                route = ProductWorker.Route.SWAPPED;
                factors = given.transposed();
            } else {
                route = storesSums ? ProductWorker.Route.DIRECT : ProductWorker.Route.PLAIN;
                factors = given;
            }
            this.arguments = arguments;
            double work = (double) factors.batches()
                    * (factors.rows() + COST_OF_READING)
                    * factors.columns()
                    * factors.depth();
            int threads = (int) Math.clamp(work / LEAST_WORK, 1, workers.threads());
            int widest = ProductWorker.widestStrip(contraction, factors, loops.emitter);
            long whole = (long) factors.batches() * Math.ceilDiv(factors.columns(), widest);
            int wanted = threads == 1 ? 1 : (int) Math.ceilDiv(2L * threads, whole);
            int panel = TileGrid.panelWidth(contraction.left().arithmetic(), loops.emitter);
            // A lower band is still better than a thread with no work.
            int fewest = (int) Math.ceilDiv(threads, (long) factors.batches() * Math.ceilDiv(factors.columns(), panel));
            int ofRows = Math.max(Math.clamp(factors.rows() / LEAST_BAND, 1, wanted), fewest);
            band = Math.ceilDiv(factors.rows(), ofRows * Tile.ROWS) * Tile.ROWS;
            bands = Math.ceilDiv(factors.rows(), band);
            // Each thread is to get as many pieces as the others.
            int even = (int) Math.ceilDiv(threads, (long) factors.batches() * bands);
            int ofColumns = Math.ceilDiv(Math.ceilDiv(factors.columns(), widest), even) * even;
            strip = Math.ceilDiv(Math.ceilDiv(factors.columns(), ofColumns), panel) * panel;
            strips = Math.ceilDiv(factors.columns(), strip);
            pieces = (long) factors.batches() * strips * bands;
            parts = threads == 1 ? 1 : (int) Math.min(pieces, (long) threads * PARTS_OF_A_THREAD);
        }

        @Override
        public void run(int index, Scratch scratch) {
            var results = new Epilogue(contraction, epilogue, loops, given, arguments, scratch);
            var worker = new ProductWorker(contraction, factors, results, route, loops, scratch);
            for (long piece = pieces * index / parts; piece < pieces * (index + 1) / parts; piece++) {
                int row = (int) (piece % bands) * band;
                int column = (int) (piece / bands % strips) * strip;
                worker.multiply(
                        (int) (piece / bands / strips),
                        row,
                        Math.min(band, factors.rows() - row),
                        column,
                        Math.min(strip, factors.columns() - column));
            }
        }
    }
}
