package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.function.UnaryOperator;

/**
 * 1 / sqrt(x): an approximation from {@link Roots} or from a division, and one step of Newton's method with an exact residual.
 * The zeros give infinities of their sign, +Inf gives 0, and a negative number gives NaN.
 */
final class Rsqrt implements Forms {
    private static final double F32_ERROR = 0x1p-41;

    @Override
    public Node exact(Node x, Node y) {
        Node tame = Floats.sizeAtLeast(x, Float.MIN_NORMAL);
        DoubleDouble estimate = refined(tame, Roots.inverseSquare(tame));
        // No float brings the result so near a midpoint that two roundings in f64 could matter.
        Node slow = approximate(x.convert(Type.F64)).convert(Type.F32);
        return Bracket.relative(estimate.high(), estimate.low(), F32_ERROR)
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
        return refined(x, approximate(x));
    }

    private static Node ofSpecial(Node x) {
        Node result = x.isEqual(0).select(Floats.withSignOf(x.like(Double.POSITIVE_INFINITY), x), x.like(0));
        return Floats.nanIf(x.isLess(0).or(x.isNaN()), result);
    }

    private static Node approximate(Node x) {
        return x.like(1).div(x.apply(Op.SQRT));
    }

    private static DoubleDouble refined(Node x, Node inverse) {
        DoubleDouble root = DoubleDouble.product(x, inverse);
        Node excess = root.low().fma(inverse, root.high().fma(inverse, x.like(-1)));
        return new DoubleDouble(inverse, excess.mul(inverse.mul(-0.5)));
    }
}
