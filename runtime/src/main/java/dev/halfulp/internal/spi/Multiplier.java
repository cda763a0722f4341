package dev.halfulp.internal.spi;

import dev.halfulp.internal.ir.Contraction;

/** A {@link Contraction} that is ready to run. */
@FunctionalInterface
public interface Multiplier {
    /** Multiplies the factors, and runs the epilogue on its arguments. The memory of the sum's input is null there. */
    void run(Factors factors, Arguments epilogue);

    /** The bytes that {@link #code} writes for one right matrix, or 0 if this product reads its factors only as they are. */
    default long codedBytes(int depth, int columns) {
        return 0;
    }

    /**
     * Writes one right matrix in the form that the device multiplies. After that the matrix itself is no longer needed:
     * {@link Factors.Factor#coded} of the target stands for it in any contraction of this device with the same types and order.
     */
    default void code(Factors.Factor right, int depth, int columns, Memory target) {
        throw new UnsupportedOperationException("this product reads its factors only as they are");
    }

    /**
     * Frees the product's code early, when a cache drops it. Runs that are under way or about to start still succeed.
     */
    default void release() {}
}
