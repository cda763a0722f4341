package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.function.UnaryOperator;

/**
 * 1 / sqrt(x): a square root, a division, and one step of Newton's method with an exact residual.
 * The zeros give infinities of their sign, +Inf gives 0, and a negative number gives NaN.
 */
final class Rsqrt implements Forms {
    /** Newton's step leaves out a term of under 2^-22 of itself, and has three roundings. */
    private static final double TAIL_ERROR = 0x1p-20;

    @Override
    public Node exact(Node x, Node y) {
        DoubleDouble estimate = precise(Floats.atLeast(x, Float.MIN_NORMAL), y);
        // No float brings the result so near a midpoint that two roundings in f64 could matter.
        Node slow = approximate(x.convert(Type.F64)).convert(Type.F32);
        return Bracket.ofTail(estimate.high(), estimate.low(), TAIL_ERROR)
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isNotWithin(x, Float.MIN_NORMAL, Float.MAX_VALUE),
                        LogArgument.isNotPositiveAndFinite(x),
                        ofSpecial(x),
                        Node.Rarity.SPECIAL_INPUT,
                        slow);
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return LogArgument.isNotPositiveAndFinite(x)
                .select(ofSpecial(x), precise(x, y).rounded());
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        Node inverse = approximate(x);
        return new DoubleDouble(inverse, excess(x, inverse).mul(inverse.mul(-0.5)));
    }

    private static Node ofSpecial(Node x) {
        Node result = x.isEqual(0).select(Floats.withSignOf(x.like(Double.POSITIVE_INFINITY), x), x.like(0));
        return Floats.nanIf(x.isLess(0).or(x.isNaN()), result);
    }

    private static Node approximate(Node x) {
        return x.like(1).div(x.apply(Op.SQRT));
    }

    /** x * inverse^2 - 1. */
    private static Node excess(Node x, Node inverse) {
        DoubleDouble root = DoubleDouble.product(x, inverse);
        return root.low().fma(inverse, root.high().fma(inverse, x.like(-1)));
    }
}
