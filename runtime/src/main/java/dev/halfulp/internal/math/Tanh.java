package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import java.util.Optional;

/**
 * The hyperbolic tangent, as E / (E + 2) with E = e^(2x) - 1 from a {@link PowerOfTwo}, in which nothing cancels. Zeros keep
 * their sign, and the infinities give 1 and -1. The fast form takes a shorter polynomial and no rounding test.
 */
final class Tanh implements Forms {
    /** Past this even the f64 result is 1. */
    private static final double REACH = 20;

    @Override
    public Node exact(Node x, Node y) {
        return finish(x, round(approximate(x, ExpConstants.SLOPE), x, x));
    }

    @Override
    public Optional<Node> fast(Node x) {
        return Optional.of(finish(x, approximate(x, ExpConstants.ROUGH_SLOPE).convert(Type.F32)));
    }

    private static Node approximate(Node x, double[] slope) {
        Node e = PowerOfTwo.approximate(x.convert(Type.F64), 2 * ExpConstants.LOG2_E[0], -1, slope);
        return e.div(e.add(2));
    }

    private static Node finish(Node x, Node result) {
        return Floats.saturated(x, REACH, -1, 1, Floats.withSignOf(result, x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return finish(
                x,
                x.abs()
                        .isLess(Expm1.TINY)
                        .select(x, ofHalf(x.add(x), PowerOfTwo.Depth.DOUBLE).rounded()));
    }

    @Override
    public Wide precise(Node x, Node y) {
        return ofHalf(x.add(x), PowerOfTwo.Depth.PRECISE);
    }

    /** tanh(x / 2). */
    static Wide ofHalf(Node x, PowerOfTwo.Depth depth) {
        Wide e = PowerOfTwo.natural(x, depth).minusOne();
        return e.div(e.add(2));
    }
}
