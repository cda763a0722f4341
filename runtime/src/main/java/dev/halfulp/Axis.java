package dev.halfulp;

/** Which way a reduction or a broadcast of a {@link Matrix} goes. */
public enum Axis {
    /** One value for each row. It is NumPy's {@code axis=1}. */
    PER_ROW(1),
    /** One value for each column. It is NumPy's {@code axis=0}. */
    PER_COLUMN(0);

    /** The axis of the matrix that is reduced, in NumPy's numbering. */
    final int along;

    Axis(int along) {
        this.along = along;
    }
}
