package dev.halfulp.internal.cpu.loop;

/**
 * The loops of bit-sliced decision trees. Each follows a program of records of ints, which are offsets in bytes, and a run's length
 * is the number of records. A line is a cache line with a bit, or a byte, for each of some rows.
 */
public enum TreeLoop {
    /** A record names the lines t, a, b and c of {@link #LINES}, and sets {@code t = a | (b & ~c)}. A run has one row. */
    GATES(4, 2),

    /**
     * A record names a line of {@link #LINES} and an array of f64 in {@link #WEIGHTS}. Each byte of the line picks a weight, which is
     * added to the f64 of the same position in {@link #TOTALS}. The lines and the totals have a stride from row to row of the run.
     */
    SUMS(2, 4);

    public static final int LINE = 64;

    public static final int PROGRAM = 0;
    public static final int LINES = 1;
    public static final int WEIGHTS = 2;
    public static final int TOTALS = 3;

    public final int recordBytes;
    public final int arrays;

    TreeLoop(int fields, int arrays) {
        this.recordBytes = fields * Integer.BYTES;
        this.arrays = arrays;
    }
}
