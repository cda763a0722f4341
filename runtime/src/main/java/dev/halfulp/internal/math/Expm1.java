package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;

/** e^x - 1, as (2^k - 1) + 2^k * excess of a {@link PowerOfTwo}. Zeros keep their sign, and -Inf gives -1. */
final class Expm1 implements Forms {
    /** Below this, an odd function whose slope at 0 is 1 rounds to its argument in f64, and so does this one. */
    static final double TINY = 0x1p-54;

    @Override
    public Node exact(Node x, Node y) {
        Node approximation = PowerOfTwo.approximate(x.convert(Type.F64), ExpConstants.LOG2_E[0], -1);
        return Floats.saturated(x, 128, -1, Double.POSITIVE_INFINITY, Floats.withSignOf(round(approximation, x, x), x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        PowerOfTwo power = PowerOfTwo.natural(x.isLess(-50).select(x.like(-50), x), PowerOfTwo.Depth.DOUBLE);
        Node moderate = x.abs().isLess(TINY).select(x, power.minusOne().rounded());
        return Floats.unlessNaN(x, x.isGreater(100).select(power.toDouble(), moderate));
    }

    @Override
    public Wide precise(Node x, Node y) {
        return PowerOfTwo.natural(x, PowerOfTwo.Depth.PRECISE).minusOne();
    }
}
