package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.ir.Type;

/** The loops of bit-sliced decision trees. A line is a cache line with a bit, or a byte, for each of some rows. */
public enum TreeLoop {
    /**
     * Finds a line of {@link #LINES} for each f32 of {@link #VALUES}, and sets its bit there: for row r of the run, bit r / 64 of byte
     * r % 64. The rows are a multiple of {@link #MARKED_AT_ONCE}, and at most 512.
     *
     * <p>The program is a binary search tree in Eytzinger's layout, with as many leaves as the run's length, which is a power of two
     * from 2 on. The search starts at k = 1. It goes on to 2k if the value is at least the f64 at k, and else to 2k + 1. A leaf is the
     * offset of a line, as an i64.
     */
    MARKS_F32(2 * Long.BYTES, 3, Type.F32),

    /** As {@link #MARKS_F32}, for values in f64. */
    MARKS_F64(2 * Long.BYTES, 3, Type.F64),

    /** A record of the program has the offsets of four lines, and sets {@code t = a | (b & ~c)}. A run has one row. */
    GATES(4 * Integer.BYTES, 2, Type.I64),

    /**
     * A record of the program has the offsets of a line, and of an array of f64 in {@link #WEIGHTS}. Each byte of the line picks a
     * weight, which is added to the f64 of the same position in {@link #TOTALS}. The lines and the totals have a stride from row to
     * row of the run.
     */
    SUMS_F64(2 * Integer.BYTES, 4, Type.F64),

    /** As {@link #SUMS_F64}, for weights and totals in f32. */
    SUMS_F32(2 * Integer.BYTES, 4, Type.F32);

    public static final int LINE = 64;
    public static final int MARKED_AT_ONCE = 8;

    /** The arrays. */
    public static final int PROGRAM = 0;

    public static final int LINES = 1;
    public static final int VALUES = 2;
    public static final int WEIGHTS = 2;
    public static final int TOTALS = 3;

    /** What the program takes for each unit of a run's length. */
    public final int recordBytes;

    public final int arrays;

    /** That of the values, or of the weights and totals. */
    public final Type type;

    TreeLoop(int recordBytes, int arrays, Type type) {
        this.type = type;
        this.recordBytes = recordBytes;
        this.arrays = arrays;
    }
}
