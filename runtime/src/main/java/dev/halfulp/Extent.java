package dev.halfulp;

/** Where an expression's elements are, and their shape. */
record Extent(Device device, long rows, long columns) {
    /** The rows of a vector, whose length is its columns. */
    static final long VECTOR = -1;

    /** A side that a broadcast leaves to whatever it meets. */
    static final long OPEN = -2;

    /** Kernels find a row and a column with 32-bit arithmetic. */
    static final long MAX_SIDE = 1 << 30;

    static Extent vector(Device device, long length) {
        return new Extent(device, VECTOR, length);
    }

    static Extent matrix(Device device, long rows, long columns) {
        if (rows > MAX_SIDE || columns > MAX_SIDE) {
            throw new IllegalArgumentException(
                    "a matrix has at most 2^30 rows and 2^30 columns, not " + Math.max(rows, columns));
        }
        return new Extent(device, rows, columns);
    }

    /** The extent of an operation on two others. That of numbers alone is null. */
    static Extent join(Extent a, Extent b) {
        if (a == null || b == null) {
            return a == null ? b : a;
        } else if (!a.device.equals(b.device)) {
            throw new IllegalArgumentException(
                    "buffers belong to different open devices: " + a.device.name() + " and " + b.device.name());
        } else if (a.rows == b.rows && a.columns == b.columns) {
            return a;
        } else if (a.isVector() && b.isVector()) {
            throw new IllegalArgumentException("lengths differ: " + a.columns + " and " + b.columns);
        } else if (a.isVector() || b.isVector() || !fit(a.rows, b.rows) || !fit(a.columns, b.columns)) {
            throw new IllegalArgumentException("shapes differ: " + a + " and " + b
                    + (a.isVector() || b.isVector() ? "; broadcast the vector" : ""));
        }
        return new Extent(a.device, Math.max(a.rows, b.rows), Math.max(a.columns, b.columns));
    }

    /** The extent of an expression that is about to be reduced. */
    static Extent of(Expr value) {
        if (value.extent == null) {
            throw new IllegalArgumentException("this needs an expression with a buffer in it, not numbers alone");
        }
        return value.extent;
    }

    private static boolean fit(long a, long b) {
        return a == b || a == OPEN || b == OPEN;
    }

    boolean isVector() {
        return rows == VECTOR;
    }

    long length() {
        if (rows == OPEN || columns == OPEN) {
            throw new IllegalArgumentException("a broadcast has no shape until it meets a matrix");
        }
        return isVector() ? columns : rows * columns;
    }

    /** The number of rows, or of columns. */
    long lines(Axis axis) {
        if (isVector()) {
            throw new IllegalArgumentException("a vector has no axes; view it as a matrix first");
        }
        length();
        return switch (axis) {
            case PER_ROW -> rows;
            case PER_COLUMN -> columns;
        };
    }

    /** The elements in each of those. */
    long lineLength(Axis axis) {
        return lines(axis == Axis.PER_ROW ? Axis.PER_COLUMN : Axis.PER_ROW);
    }

    @Override
    public String toString() {
        return isVector()
                ? "a vector of " + columns
                : (rows == OPEN ? "any" : rows) + " x " + (columns == OPEN ? "any" : columns);
    }
}
