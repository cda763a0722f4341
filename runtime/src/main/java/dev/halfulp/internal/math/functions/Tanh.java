package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.Piecewise;
import dev.halfulp.internal.math.support.PowerOfTwo;
import dev.halfulp.internal.math.support.Tables;
import dev.halfulp.internal.math.tables.ExpConstants;
import dev.halfulp.internal.math.tables.TanhConstants;

/**
 * The hyperbolic tangent. Zeros keep their sign, and the infinities give 1 and -1.
 *
 * <p>The exact f32 form is {@link Piecewise}. The others are E / (E + 2) with E = e^(2x) - 1, in which nothing cancels.
 * They take E from a {@link PowerOfTwo}.
 */
public final class Tanh implements Forms {
    /** Past this even the f64 result is 1. */
    private static final double REACH = 20;

    /** Up to this the f32 result is the argument. */
    private static final double LINEAR = 0x1p-13;

    @Override
    public Node exact(Node x, Node y) {
        var pieces = new Piecewise(
                Tables.ofRows("tanh", Type.F32, Piecewise.COLUMNS, TanhConstants.PIECES),
                TanhConstants.ROW_OFFSET,
                TanhConstants.ROW_SHIFT,
                TanhConstants.SLOPE_EXCESS);
        Node e = PowerOfTwo.approximate(x.convert(Type.F64), 2 * ExpConstants.LOG2_E[0], -1);
        return pieces.at(Floats.atMost(Floats.sizeAtLeast(x, LINEAR), TanhConstants.SATURATION))
                .bracket(0x1.8p-11)
                .orElse(
                        size -> Floats.withSignOf(
                                size.bits()
                                        .apply(Op.MIN, Floats.magnitudeBits(x))
                                        .bitcast(Type.F32),
                                x),
                        x.isNaN(),
                        Floats.unlessNaN(x, x),
                        round(e.div(e.add(2)), x, x));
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
    public DoubleDouble precise(Node x, Node y) {
        return ofHalf(x.add(x), PowerOfTwo.Depth.PRECISE);
    }

    /** tanh(x / 2). */
    static DoubleDouble ofHalf(Node x, PowerOfTwo.Depth depth) {
        DoubleDouble e = PowerOfTwo.natural(x, depth).minusOne();
        return e.div(e.add(2));
    }
}
