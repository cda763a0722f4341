package dev.halfulp;

import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.plan.Executor;

/** The device that holds an expression's elements, and their shape as the API has it: a vector or a matrix. */
record Extent(Executor executor, long rows, long columns) {
    /** The value of {@code rows} for a vector. Its length is in {@code columns}. */
    private static final long VECTOR = -1;

    /** The size of a side that a broadcast leaves open, until the other operand settles it. */
    static final long OPEN = -2;

    static Extent vector(Executor executor, long length) {
        return new Extent(executor, VECTOR, length);
    }

    static Extent matrix(Executor executor, long rows, long columns) {
        if (rows > Layout.MAX_SIDE || columns > Layout.MAX_SIDE) {
            throw new IllegalArgumentException(
                    "a matrix has at most 2^30 rows and 2^30 columns, not " + Math.max(rows, columns));
        }
        return new Extent(executor, rows, columns);
    }

    /** The extent of the result of an elementwise operation. Null stands for plain numbers, which fit any extent. */
    static Extent join(Extent a, Extent b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        a.requireDeviceOf(b);
        if (a.rows == b.rows && a.columns == b.columns) {
            return a;
        } else if (a.isVector() && b.isVector()) {
            throw new IllegalArgumentException("lengths differ: " + a.columns + " and " + b.columns);
        } else if (a.isVector() || b.isVector() || !fit(a.rows, b.rows) || !fit(a.columns, b.columns)) {
            throw new IllegalArgumentException("shapes differ: " + a + " and " + b
                    + (a.isVector() || b.isVector() ? "; broadcast the vector" : ""));
        }
        return new Extent(a.executor, Math.max(a.rows, b.rows), Math.max(a.columns, b.columns));
    }

    private static boolean fit(long a, long b) {
        return a == b || a == OPEN || b == OPEN;
    }

    /** The extent of an expression that is about to be reduced, and so must have a buffer in it. */
    static Extent of(Expr value) {
        if (value.extent == null) {
            throw new IllegalArgumentException("this needs an expression with a buffer in it, not numbers alone");
        }
        return value.extent;
    }

    void requireDeviceOf(Extent other) {
        if (!executor.equals(other.executor)) {
            throw new IllegalArgumentException("buffers belong to different open devices: "
                    + executor.engine.backend().name() + " and "
                    + other.executor.engine.backend().name());
        }
    }

    boolean isVector() {
        return rows == VECTOR;
    }

    /** Whether it has rows and columns, and knows how many. */
    boolean isMatrix() {
        return rows >= 0 && columns >= 0;
    }

    long length() {
        if (rows == OPEN || columns == OPEN) {
            throw new IllegalArgumentException("a broadcast has no shape until it meets a matrix");
        }
        return isVector() ? columns : rows * columns;
    }

    /** Its sizes, with -1 for a side that is open. */
    long[] shape() {
        return isVector() ? new long[] {columns} : new long[] {Math.max(rows, -1), Math.max(columns, -1)};
    }

    /** The number of rows, or of columns. */
    long lines(Axis axis) {
        if (isVector()) {
            throw new IllegalArgumentException("a vector has no axes; view it as a matrix first");
        }
        length();
        return axis == Axis.PER_ROW ? rows : columns;
    }

    @Override
    public String toString() {
        return isVector()
                ? "a vector of " + columns
                : (rows == OPEN ? "any" : rows) + " x " + (columns == OPEN ? "any" : columns);
    }
}
