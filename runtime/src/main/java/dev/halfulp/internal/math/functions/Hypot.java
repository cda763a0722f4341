package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.support.Roots;
import java.util.function.UnaryOperator;

/**
 * sqrt(x^2 + y^2) without undue overflow or underflow. An infinity gives +Inf, even beside NaN.
 *
 * <p>The sum of the squares is a pair, and a step of Newton's method corrects its root. For floats, that sum is exact in the
 * precise form, and a root that is not on a midpoint is over 2^-78 from it, so the precise form always decides.
 */
public final class Hypot implements Forms {
    private static final double F32_ERROR = 0x1p-40;

    /** From here to its reciprocal, no square or residual of the larger side leaves the normal floats. */
    private static final double F32_LEAST = 0x1p-35;

    @Override
    public Node exact(Node x, Node y) {
        Node larger = larger(x, y);
        Node a = Floats.sizeAtLeast(larger, F32_LEAST);
        // A side under 2^-14 of the other changes no result, and is raised so that its square is normal.
        Node b = smaller(x, y).bits().max(a.bits().sub(14 << 23)).bitcast(Type.F32);
        DoubleDouble square = DoubleDouble.product(a, a);
        DoubleDouble sum = DoubleDouble.fma(b, b, square.high());
        Node inverse = Roots.inverseSquare(sum.high());
        Node root = sum.high().mul(inverse);
        Node residual = root.neg().fma(root, sum.high()).add(sum.low().add(square.low()));

        Node wideX = x.convert(Type.F64);
        Node wideY = y.convert(Type.F64);
        Node approximation = wideX.fma(wideX, wideY.mul(wideY)).apply(Op.SQRT);
        return Bracket.relative(root, residual.mul(inverse.mul(0.5)), F32_ERROR)
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isNotWithin(larger, F32_LEAST, 1 / F32_LEAST),
                        LogArgument.isNotPositiveAndFinite(larger),
                        ofSpecial(x, y),
                        Node.Rarity.SPECIAL_INPUT,
                        round(approximation, x, y));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        Node larger = larger(x, y);
        Node huge = larger.isGreater(0x1p400);
        Node tiny = larger.isLess(0x1p-400);
        Node scale = huge.select(x.like(0x1p-600), tiny.select(x.like(0x1p700), x.like(1)));
        Node restore = huge.select(x.like(0x1p600), tiny.select(x.like(0x1p-700), x.like(1)));
        return LogArgument.isNotPositiveAndFinite(larger)
                .select(
                        ofSpecial(x, y),
                        precise(x.mul(scale), y.mul(scale)).rounded().mul(restore));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return DoubleDouble.product(x, x).add(DoubleDouble.product(y, y)).sqrt();
    }

    /** NaN counts as larger than infinity. */
    private static Node larger(Node x, Node y) {
        return Floats.magnitudeBits(x).max(Floats.magnitudeBits(y)).bitcast(x.type());
    }

    private static Node smaller(Node x, Node y) {
        return Floats.magnitudeBits(x).apply(Op.MIN, Floats.magnitudeBits(y)).bitcast(x.type());
    }

    /** Where both sides are zero, or one is not finite. */
    private static Node ofSpecial(Node x, Node y) {
        Node smaller = smaller(x, y);
        Node result = smaller.isEqual(Double.POSITIVE_INFINITY).select(smaller, larger(x, y));
        return Floats.unlessNaN(result, result);
    }
}
