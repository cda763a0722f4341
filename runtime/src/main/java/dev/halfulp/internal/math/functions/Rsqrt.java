package dev.halfulp.internal.math.functions;

import static dev.halfulp.internal.ir.Node.Rarity.SPECIAL_INPUT;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.LogArgument;

/**
 * 1 / sqrt(x): a square root, a division, and one step of Newton's method with a nearly exact residual. The zeros give infinities
 * of their sign, +Inf gives 0, and a negative number gives NaN.
 */
public final class Rsqrt implements Forms {
    /**
     * Newton's factor is -1/2, which misrounds one of the 2^24 floats from 1 to 4. This one rounds them all correctly, and so
     * every normal float, with no rounding test.
     */
    private static final double F32_FACTOR = -0.5 + 0x1p-24;

    @Override
    public Node exact(Node x, Node y) {
        Node ofNormal = Estimate.of(Floats.atLeast(x, Float.MIN_NORMAL)).corrected(F32_FACTOR);
        // No float brings the result so near a midpoint that two roundings in f64 could matter.
        Node ofSubnormal = Estimate.of(x.convert(Type.F64)).inverse.convert(Type.F32);
        Node otherwise = x.isGreater(0).and(x.isLess(Float.MIN_NORMAL)).rare(SPECIAL_INPUT, ofSubnormal, ofSpecial(x));
        return Floats.isNotWithin(x, Float.MIN_NORMAL, Float.MAX_VALUE).rare(SPECIAL_INPUT, otherwise, ofNormal);
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return LogArgument.isNotPositiveAndFinite(x)
                .select(ofSpecial(x), precise(x, y).rounded());
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        Estimate estimate = Estimate.of(x);
        return new DoubleDouble(estimate.inverse, estimate.excess.mul(estimate.inverse.mul(-0.5)));
    }

    private static Node ofSpecial(Node x) {
        Node result = x.isEqual(0).select(Floats.withSignOf(x.like(Double.POSITIVE_INFINITY), x), x.like(0));
        return Floats.nanIf(x.isLess(0).or(x.isNaN()), result);
    }

    /** The excess is x * inverse^2 - 1. */
    private record Estimate(Node inverse, Node excess) {
        static Estimate of(Node x) {
            Node root = x.apply(Op.SQRT);
            Node inverse = x.like(1).div(root);
            return new Estimate(inverse, x.fma(inverse, root.neg()).fma(inverse, root.fma(inverse, x.like(-1))));
        }

        Node corrected(double factor) {
            return excess.fma(inverse.mul(factor), inverse);
        }
    }
}
