package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import java.util.Optional;

/** 2^x, as a {@link PowerOfTwo}. It is exact at the integers, and -Inf gives 0. The fast form stays in f32. */
final class Exp2 implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        return Floats.saturated(
                x,
                160,
                0,
                Double.POSITIVE_INFINITY,
                round(PowerOfTwo.approximate(x.convert(Type.F64), 1, 0, ExpConstants.SLOPE), x, x));
    }

    @Override
    public Optional<Node> fast(Node x) {
        NearestInteger k = NearestInteger.of(x, 1);
        Node f = x.sub(k.value());
        return Optional.of(Exp.scaled(
                x, 125, k, f.fma(LogConstants.LN2, f.mul(Polynomials.horner(f, ExpConstants.FAST_EXP2)))));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return Floats.unlessNaN(
                x, PowerOfTwo.of(Wide.of(x), PowerOfTwo.Depth.DOUBLE).toDouble());
    }

    @Override
    public Wide precise(Node x, Node y) {
        return PowerOfTwo.of(Wide.of(x), PowerOfTwo.Depth.PRECISE).toWide();
    }
}
