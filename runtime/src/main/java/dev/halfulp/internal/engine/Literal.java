package dev.halfulp.internal.engine;

/** A number in an expression. It becomes a kernel argument, so its value never causes a compilation. */
public final class Literal extends Value {
    final double value;

    public Literal(double value) {
        super(null, null);
        this.value = value;
    }
}
