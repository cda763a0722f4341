package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import java.util.Optional;

/**
 * 1 / (1 + e^-x), from a {@link PowerOfTwo}. The infinities give 0 and 1. The fast form takes a shorter polynomial and no
 * rounding test.
 */
final class Sigmoid implements Forms {
    private static final double REACH = 128;

    @Override
    public Node exact(Node x, Node y) {
        return Floats.saturated(x, REACH, 0, 1, round(approximate(x, ExpConstants.SLOPE), x, x));
    }

    @Override
    public Optional<Node> fast(Node x) {
        return Optional.of(Floats.saturated(
                x, REACH, 0, 1, approximate(x, ExpConstants.ROUGH_SLOPE).convert(Type.F32)));
    }

    private static Node approximate(Node x, double[] slope) {
        Node denominator = PowerOfTwo.approximate(x.convert(Type.F64), -ExpConstants.LOG2_E[0], 1, slope);
        return denominator.like(1).div(denominator);
    }

    /** With e = e^-|x| it is 1 / (1 + e) or e / (1 + e). The latter is scaled last, since it may be subnormal. */
    @Override
    public Node inDouble(Node x, Node y) {
        PowerOfTwo power = PowerOfTwo.natural(x.abs().neg(), PowerOfTwo.Depth.DOUBLE);
        Node negative = x.isLess(0);
        Wide denominator = power.significand().scale(power.k().scale(x.like(1))).add(1);
        Node quotient = Wide.select(negative, power.significand(), Wide.of(x.like(1)))
                .div(denominator)
                .rounded();
        return Floats.unlessNaN(x, negative.select(power.k().scale(quotient), quotient));
    }

    /** Near 0, 1/2 + x/4 is often a midpoint, and only a form in which the 1/2 stands apart keeps what decides. */
    @Override
    public Wide precise(Node x, Node y) {
        PowerOfTwo power = PowerOfTwo.natural(x, PowerOfTwo.Depth.PRECISE);
        Wide minusOne = power.minusOne();
        Node near = x.abs().isLess(1);
        Wide quotient =
                Wide.select(near, minusOne.scale(x.like(0.5)), power.toWide()).div(minusOne.add(2));
        return quotient.add(near.select(x.like(0.5), x.like(0)));
    }
}
