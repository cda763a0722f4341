package dev.halfulp;

import dev.halfulp.internal.ir.Contraction;

/** How a matrix product of f32 or f16 values is computed. Either way, the bits are the same on every device. */
public enum Precision {
    /** By fma in f32. The default. */
    FULL(Contraction.Order.CHAINS),
    /**
     * Each block of 256 terms is rounded to integers of 16 bits, whose products are added exactly. It is faster, and a result is off by
     * at most about 0.001 of the product of the Euclidean lengths of its row and its column.
     */
    FIXED16(Contraction.Order.FIXED16);

    final Contraction.Order order;

    Precision(Contraction.Order order) {
        this.order = order;
    }
}
