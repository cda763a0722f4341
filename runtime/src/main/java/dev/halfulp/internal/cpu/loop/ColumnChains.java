package dev.halfulp.internal.cpu.loop;

/**
 * The loop that multiplies one row by a matrix whose columns are contiguous, in the contract's order of chains. A run's rows are the
 * columns of the matrix, and must be a multiple of {@link #VECTORS} times {@link Emitter#squareSide}. Its length is the number of
 * terms, which is at least that side. The sum of each block of terms is added to what the sums hold already.
 */
public final class ColumnChains {
    /** The arrays. The row and the sums are dense, and in the arithmetic of the matrix's type. */
    public static final int ROW = 0;

    public static final int COLUMNS = 1;
    public static final int SUMS = 2;
    public static final int ARRAYS = 3;

    /** The vectors of chains that run at once. An fma takes four cycles, so one alone would fall behind the memory. */
    public static final int VECTORS = 2;

    private ColumnChains() {}
}
