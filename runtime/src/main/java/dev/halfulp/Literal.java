package dev.halfulp;

/** A number in an expression. It becomes a kernel argument, so its value never causes a compilation. */
final class Literal extends Expr {
    final double value;

    Literal(double value) {
        super(null, null);
        this.value = value;
    }
}
