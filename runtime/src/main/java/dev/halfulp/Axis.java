package dev.halfulp;

import dev.halfulp.internal.ir.Kernel.Span;

/** Which way a reduction or a broadcast of a {@link Matrix} goes. */
public enum Axis {
    /** One value for each row. It is NumPy's {@code axis=1}. */
    PER_ROW(Span.ROW),
    /** One value for each column. It is NumPy's {@code axis=0}. */
    PER_COLUMN(Span.COLUMN);

    final Span span;

    Axis(Span span) {
        this.span = span;
    }
}
