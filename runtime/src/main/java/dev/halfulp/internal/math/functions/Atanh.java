package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.BinaryLog;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.FineLog;
import dev.halfulp.internal.math.support.Floats;

/**
 * The inverse hyperbolic tangent, log((1 + x) / (1 - x)) / 2: a {@link FineLog} in f32, and otherwise a {@link Log1p}. Zeros keep
 * their sign, 1 and -1 give the infinities, and larger magnitudes give NaN.
 */
public final class Atanh implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        Node size = Floats.sizeAtLeast(x, Asinh.F32_LINEAR);
        DoubleDouble ratio = DoubleDouble.orderedSum(x.like(1), size)
                .divByReciprocal(DoubleDouble.orderedSum(x.like(1), size.neg()));
        Node wide = size.convert(Type.F64);
        Node approximation =
                Log1p.approximate(wide.add(wide).div(wide.like(1).sub(wide))).mul(0.5);
        Node special = Floats.isOutside(x, Asinh.F32_LINEAR, Math.nextDown(1f));
        return FineLog.of(ratio)
                .bracketOfComputed()
                .orElse(
                        twice -> Floats.withSignOf(twice.mul(0.5), x),
                        special,
                        special,
                        ofSpecial(x),
                        Floats.withSignOf(round(approximation, size, size), x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return Floats.isOutside(x, Asinh.LINEAR, Math.nextDown(1.0))
                .select(
                        ofSpecial(x),
                        Floats.withSignOf(of(x.abs(), BinaryLog.Depth.DOUBLE).rounded(), x));
    }

    /** Of |x|. */
    @Override
    public DoubleDouble precise(Node x, Node y) {
        return of(x.abs(), BinaryLog.Depth.PRECISE);
    }

    private static DoubleDouble of(Node size, BinaryLog.Depth depth) {
        DoubleDouble excess = DoubleDouble.of(size.add(size)).div(DoubleDouble.orderedSum(size.like(1), size.neg()));
        return Log1p.of(excess, depth).scale(size.like(0.5));
    }

    private static Node ofSpecial(Node x) {
        Node infinity = Floats.withSignOf(x.like(Double.POSITIVE_INFINITY), x);
        return Floats.nanIf(Floats.isBeyond(x, 1), x.abs().isEqual(1).select(infinity, x));
    }
}
