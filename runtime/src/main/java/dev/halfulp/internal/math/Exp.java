package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import java.util.Optional;

/**
 * e^x: an {@link ExactExp} in f32, and the {@link PowerOfTwo} of x / ln(2) in f64. -Inf gives 0. The fast form stays in f32: with x = k ln(2) + r, it is 2^k times
 * a polynomial in r.
 */
final class Exp implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        return ExactExp.natural(x);
    }

    @Override
    public Optional<Node> fast(Node x) {
        Node argument = notTiny(x);
        NearestInteger k = NearestInteger.of(argument, ExpConstants.LOG2_E[0]);
        // The leading part is exact, and the rest joins only the small terms before the sum is rounded.
        Node leading = k.value().fma(-ExpConstants.LN2_LEADING, argument);
        Node trailing = k.value().mul(-ExpConstants.LN2_TRAILING);
        Node r = leading.add(trailing);
        Node square = r.mul(r);
        Node excess = leading.add(square.fma(Polynomials.inPairs(r, square, ExpConstants.FAST_EXP), trailing));
        return Optional.of(scaled(x, 87, k, excess));
    }

    /**
     * An f32 exponent with the same rounded power, whose square is not subnormal. Adding a subnormal is quick everywhere, but
     * multiplying by one is many times slower on some processors.
     */
    static Node notTiny(Node x) {
        return x.add(0x1p-60);
    }

    /** 2^k * (1 + excess) in f32, for an argument that within some reach gives a normal number. */
    static Node scaled(Node x, double reach, NearestInteger k, Node excess) {
        Node saturated = Floats.unlessNaN(x, x.isLess(0).select(x.like(0), x.like(Double.POSITIVE_INFINITY)));
        Node extreme = Floats.isBeyond(x, 1.5 * reach).select(saturated, k.scale(excess.add(1)));
        Node power = k.power();
        return Floats.isBeyond(x, reach).rare(Node.Rarity.SPECIAL_INPUT, extreme, excess.fma(power, power));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return Floats.unlessNaN(
                x, PowerOfTwo.natural(x, PowerOfTwo.Depth.DOUBLE).toDouble());
    }

    @Override
    public Wide precise(Node x, Node y) {
        return PowerOfTwo.natural(x, PowerOfTwo.Depth.PRECISE).toWide();
    }
}
