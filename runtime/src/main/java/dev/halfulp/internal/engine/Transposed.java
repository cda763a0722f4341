package dev.halfulp.internal.engine;

/** A matrix with its rows and columns exchanged. A product reads it through strides, and other kernels gather it. */
public final class Transposed extends Value {
    final Value source;

    /** The source's shape, with no side left open. */
    final Shape before;

    public Transposed(Value source, Shape before) {
        super(source.type, Shape.matrix(before.engine(), before.columns(), before.rows()));
        this.source = source;
        this.before = before;
    }
}
