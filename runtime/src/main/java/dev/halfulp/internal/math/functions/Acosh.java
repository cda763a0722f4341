package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.BinaryLog;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import java.util.function.UnaryOperator;

/**
 * The inverse hyperbolic cosine, log(x + sqrt(x^2 - 1)): an {@link ExactLog} in f32, and otherwise as {@link Asinh} has it. 1 gives
 * 0, and anything less gives NaN.
 */
public final class Acosh implements Forms {
    /** Below this the slope is too steep for one step of Newton's method. */
    private static final double F32_START = 1 + 0x1p-9;

    /** The absolute error of that step. The sweep of all inputs shows that it is enough. */
    private static final double STEP_ERROR = 0x1p-43;

    @Override
    public Node exact(Node x, Node y) {
        Node tame = Floats.atLeast(x, 1);
        // The rounded sum u leaves a remainder in u^2 - 2xu + 1, from which Newton's method corrects the logarithm.
        Node u = tame.add(tame.fma(tame, x.like(-1)).apply(Op.SQRT));
        Node step = u.fma(tame.fma(-2, u), x.like(1)).div(u.neg().fma(u, x.like(1)));

        Node excess = x.convert(Type.F64).sub(1);
        Node approximation =
                Log1p.approximate(excess.add(excess.mul(excess.add(2)).apply(Op.SQRT)));
        return ExactLog.natural()
                .bracketWith(u, step, STEP_ERROR)
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isNotWithin(x, F32_START, Asinh.F32_REACH),
                        Floats.isNotWithin(x, Math.nextUp(1f), Float.MAX_VALUE),
                        ofSpecial(x),
                        round(approximation, x, x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return Floats.isNotWithin(x, Math.nextUp(1.0), Double.MAX_VALUE)
                .select(
                        ofSpecial(x),
                        Asinh.logOfSumWithRoot(x, -1, BinaryLog.Depth.DOUBLE).rounded());
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return Asinh.logOfSumWithRoot(x, -1, BinaryLog.Depth.PRECISE);
    }

    private static Node ofSpecial(Node x) {
        return Floats.nanIf(x.isLess(1).or(x.isNaN()), x.sub(1));
    }
}
