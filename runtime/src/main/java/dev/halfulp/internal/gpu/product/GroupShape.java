package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.spi.Factors;

/** The work-groups of a product: their threads, and the rows and columns of the result that each takes. */
public record GroupShape(int threads, int rows, int columns) {
    /** This many work-groups give one to most multiprocessors of a large card. */
    static final int BUSY = 96;

    public long groups(Factors size) {
        return (long) size.batches() * Math.ceilDiv(size.rows(), rows) * Math.ceilDiv(size.columns(), columns);
    }
}
