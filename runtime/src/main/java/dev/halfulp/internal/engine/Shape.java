package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Kernel.Span;

/** Where an expression's elements are, and their shape. */
public record Shape(Engine engine, long rows, long columns) {
    /** The rows of a vector, whose length is its columns. */
    static final long VECTOR = -1;

    /** A side that a broadcast leaves to whatever it meets. */
    public static final long OPEN = -2;

    /** Kernels find a row and a column with 32-bit arithmetic. */
    public static final long MAX_SIDE = 1 << 30;

    public static Shape vector(Engine engine, long length) {
        return new Shape(engine, VECTOR, length);
    }

    public static Shape matrix(Engine engine, long rows, long columns) {
        if (rows > MAX_SIDE || columns > MAX_SIDE) {
            throw new IllegalArgumentException(
                    "a matrix has at most 2^30 rows and 2^30 columns, not " + Math.max(rows, columns));
        }
        return new Shape(engine, rows, columns);
    }

    /** The shape of an operation on two others. That of numbers alone is null. */
    public static Shape join(Shape a, Shape b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        }
        commonEngine(a, b);
        if (a.rows == b.rows && a.columns == b.columns) {
            return a;
        } else if (a.isVector() && b.isVector()) {
            throw new IllegalArgumentException("lengths differ: " + a.columns + " and " + b.columns);
        } else if (a.isVector() || b.isVector() || !fit(a.rows, b.rows) || !fit(a.columns, b.columns)) {
            throw new IllegalArgumentException("shapes differ: " + a + " and " + b
                    + (a.isVector() || b.isVector() ? "; broadcast the vector" : ""));
        }
        return new Shape(a.engine, Math.max(a.rows, b.rows), Math.max(a.columns, b.columns));
    }

    static Engine commonEngine(Shape a, Shape b) {
        if (!a.engine.equals(b.engine)) {
            throw new IllegalArgumentException("buffers belong to different open devices: "
                    + a.engine.backend().name() + " and " + b.engine.backend().name());
        }
        return a.engine;
    }

    /** The shape of an expression that is about to be reduced. */
    public static Shape of(Value value) {
        if (value.shape == null) {
            throw new IllegalArgumentException("this needs an expression with a buffer in it, not numbers alone");
        }
        return value.shape;
    }

    private static boolean fit(long a, long b) {
        return a == b || a == OPEN || b == OPEN;
    }

    public boolean isVector() {
        return rows == VECTOR;
    }

    /** Whether it has rows and columns, and knows how many. */
    public boolean isMatrix() {
        return rows >= 0 && columns >= 0;
    }

    public long length() {
        if (rows == OPEN || columns == OPEN) {
            throw new IllegalArgumentException("a broadcast has no shape until it meets a matrix");
        }
        return isVector() ? columns : rows * columns;
    }

    /** The number of rows, or of columns. */
    public long lines(Span axis) {
        if (isVector()) {
            throw new IllegalArgumentException("a vector has no axes; view it as a matrix first");
        }
        length();
        return axis == Span.ROW ? rows : columns;
    }

    /** The elements in each of those. */
    public long lineLength(Span axis) {
        return lines(axis == Span.ROW ? Span.COLUMN : Span.ROW);
    }

    @Override
    public String toString() {
        return isVector()
                ? "a vector of " + columns
                : (rows == OPEN ? "any" : rows) + " x " + (columns == OPEN ? "any" : columns);
    }
}
