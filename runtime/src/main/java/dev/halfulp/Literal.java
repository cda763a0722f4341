package dev.halfulp;

import dev.halfulp.internal.ir.Type;

/** A number in an expression. It becomes a kernel argument, so its value never causes a compilation. */
final class Literal extends Expr {
    private final double value;

    Literal(double value) {
        this.value = value;
    }

    long bits(DType dtype) {
        return Type.of(dtype).encode(value);
    }

    @Override
    Buffer sample() {
        return null;
    }
}
