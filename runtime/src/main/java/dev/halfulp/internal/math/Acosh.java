package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.function.UnaryOperator;

/**
 * The inverse hyperbolic cosine, log(x + sqrt(x^2 - 1)): a {@link FineLog} in f32, and otherwise as {@link Asinh} has it. 1 gives
 * 0, and anything less gives NaN.
 */
final class Acosh implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        Node tame = Floats.atLeast(x, 1);
        // The sum u is a root of u^2 - 2xu + 1, whose value is found exactly enough for a step of second order.
        Node u = tame.add(tame.fma(tame, x.like(-1)).apply(Op.SQRT));
        Node inverseSlope = x.like(-0.5).div(u.sub(tame));
        Node step = u.fma(tame.fma(-2, u), x.like(1)).mul(inverseSlope);
        var sum = new DoubleDouble(u, step.mul(inverseSlope).fma(step, step));

        Node excess = x.convert(Type.F64).sub(1);
        Node approximation =
                Log1p.approximate(excess.add(excess.mul(excess.add(2)).apply(Op.SQRT)));
        return FineLog.of(sum)
                .bracketOfComputed()
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isNotWithin(x, Math.nextUp(1f), Asinh.F32_REACH),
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
