package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.BinaryLog;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.FineLog;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.tables.LogConstants;

/**
 * The inverse hyperbolic sine, log(|x| + sqrt(x^2 + 1)) with the sign of x: a {@link FineLog} in f32, and otherwise a
 * {@link Log1p}. Zeros and infinities give themselves.
 */
public final class Asinh implements Forms {
    /** Up to this the f32 result is the argument, here and in {@link Atanh}. */
    static final double F32_LINEAR = 0x1p-12;

    /** The same in f64. */
    static final double LINEAR = 0x1p-27;

    /** Up to this, the square of a float is far from overflow. */
    static final double F32_REACH = 0x1p60;

    @Override
    public Node exact(Node x, Node y) {
        Node size = Floats.sizeAtLeast(x, F32_LINEAR);
        // The rounded sum u leaves a remainder in 1 + 2xu - u^2, from which Newton's method corrects the logarithm.
        Node u = size.add(size.fma(size, x.like(1)).apply(Op.SQRT));
        Node gap = size.fma(2, u.neg());
        Node remainder = u.fma(size.fma(2, u.add(gap).neg()), u.fma(gap, x.like(1)));
        Node step = remainder.div(u.fma(u, x.like(1)));

        Node wide = size.convert(Type.F64);
        Node excess =
                wide.mul(wide).div(wide.fma(wide, wide.like(1)).apply(Op.SQRT).add(1));
        return FineLog.of(u)
                .plus(step)
                .bracketOfComputed()
                .orElse(
                        value -> Floats.withSignOf(value, x),
                        Floats.isOutside(x, F32_LINEAR, F32_REACH),
                        Floats.isOutside(x, F32_LINEAR, Float.MAX_VALUE),
                        Floats.unlessNaN(x, x),
                        Floats.withSignOf(round(Log1p.approximate(wide.add(excess)), size, size), x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        Node magnitude = logOfSumWithRoot(x.abs(), 1, BinaryLog.Depth.DOUBLE).rounded();
        return Floats.isOutside(x, LINEAR, Double.MAX_VALUE)
                .select(Floats.unlessNaN(x, x), Floats.withSignOf(magnitude, x));
    }

    /** Of |x|. */
    @Override
    public DoubleDouble precise(Node x, Node y) {
        return logOfSumWithRoot(x.abs(), 1, BinaryLog.Depth.PRECISE);
    }

    /** log(x + sqrt(x^2 + addend)). Where the square might overflow, it is log(1 + x) + ln(2). */
    static DoubleDouble logOfSumWithRoot(Node x, double addend, BinaryLog.Depth depth) {
        Node huge = x.isGreater(0x1p100);
        DoubleDouble excess = DoubleDouble.product(x, x).add(addend).sqrt().add(DoubleDouble.sum(x, x.like(-1)));
        return Log1p.of(DoubleDouble.select(huge, DoubleDouble.of(x), excess), depth)
                .add(DoubleDouble.constant(LogConstants.LN2_PAIR, 0).scale(huge.select(x.like(1), x.like(0))));
    }
}
