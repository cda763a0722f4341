package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.BinaryLog;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.FineExp;
import dev.halfulp.internal.math.support.FineLog;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.PowerOfTwo;
import dev.halfulp.internal.math.tables.ExpConstants;
import java.util.function.UnaryOperator;

/**
 * log(1 + e^x): the {@link FineLog} of 1 plus a {@link FineExp} in f32, and otherwise max(x, 0) plus the {@link Log1p} of e^-|x|.
 * -Inf gives 0.
 */
public final class Softplus implements Forms {
    /** The share of the f32 result that the power's error can be. */
    private static final double POWER_ERROR = 0x1p-35;

    /** Up to this magnitude, the small terms of the power are normal floats. */
    private static final double F32_REACH = 60;

    private static final double F32_UNDERFLOW = 128;

    /** Below minus this, the f64 result is that of e^x. */
    private static final double ONE_SIDED = 45;

    @Override
    public Node exact(Node x, Node y) {
        DoubleDouble power = FineExp.of(Exp.notTiny(x)).value().normalized();
        DoubleDouble sum = DoubleDouble.onePlus(power.high());
        Node approximation = Log1p.approximate(PowerOfTwo.approximate(x.convert(Type.F64), ExpConstants.LOG2_E[0], 0));
        // The power's trailing part stays out of the sum, which could not hold it when the power is small.
        return FineLog.of(sum)
                .plus(power.low().div(sum.high()))
                .bracketWithError(POWER_ERROR)
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isBeyond(x, F32_REACH),
                        Floats.isBeyond(x, F32_UNDERFLOW).or(x.isGreater(F32_REACH)),
                        Floats.unlessNaN(x, positivePart(x)),
                        round(approximation, x, x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        PowerOfTwo power = PowerOfTwo.natural(x.abs().neg(), PowerOfTwo.Depth.DOUBLE);
        Node moderate = Log1p.of(power.toDoubleDouble(), BinaryLog.Depth.DOUBLE)
                .add(positivePart(x))
                .rounded();
        return Floats.unlessNaN(
                x, x.abs().isLess(ONE_SIDED).select(moderate, x.isLess(0).select(power.toDouble(), x)));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        DoubleDouble power =
                PowerOfTwo.natural(x.abs().neg(), PowerOfTwo.Depth.PRECISE).toDoubleDouble();
        return Log1p.of(power, BinaryLog.Depth.PRECISE).add(positivePart(x));
    }

    private static Node positivePart(Node x) {
        return x.isLess(0).select(x.like(0), x);
    }
}
