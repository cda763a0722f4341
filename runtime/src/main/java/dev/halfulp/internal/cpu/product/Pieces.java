package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.spi.Factors;

/**
 * How the results of a batch of products are shared between threads. Each is cut into strips of columns, and where there are too few
 * of those, into bands of rows as well.
 */
final class Pieces {
    /** About the products, and the elements of the right factor, that are worth waking a thread for. */
    private static final double LEAST_WORK = 1 << 20;

    private static final int COST_OF_READING = 16;

    /** A band packs the right factor for itself, so it should have many rows to use that on. */
    static final int LEAST_BAND = 40 * Tile.ROWS;

    private static final int PARTS_OF_A_THREAD = 8;

    /** The parts of the job, each of which has some pieces. */
    final int parts;

    private final Factors factors;
    private final int strip;
    private final int strips;
    private final int band;
    private final int bands;
    private final long pieces;

    /** What computes a rectangle of one product's result. */
    interface Worker {
        void multiply(int batch, int row, int rows, int column, int width);
    }

    /**
     * Cuts a batch of products.
     *
     * @param widest the most columns of a strip, a number of whole panels
     * @param leastBand the fewest rows of a band, unless a thread would have no work
     */
    Pieces(Factors factors, int mostThreads, int panel, int widest, int leastBand) {
        this.factors = factors;
        double work =
                (double) factors.batches() * (factors.rows() + COST_OF_READING) * factors.columns() * factors.depth();
        int threads = (int) Math.clamp(work / LEAST_WORK, 1, mostThreads);
        long whole = (long) factors.batches() * Math.ceilDiv(factors.columns(), widest);
        int wanted = threads == 1 ? 1 : (int) Math.ceilDiv(2L * threads, whole);
        int fewest = (int) Math.ceilDiv(threads, (long) factors.batches() * Math.ceilDiv(factors.columns(), panel));
        int ofRows = Math.max(Math.clamp(factors.rows() / leastBand, 1, wanted), fewest);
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

    /** Gives a worker the pieces of one part. */
    void run(int part, Worker worker) {
        for (long piece = pieces * part / parts; piece < pieces * (part + 1) / parts; piece++) {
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
