package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.FineExp;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.PowerOfTwo;
import dev.halfulp.internal.math.tables.ExpConstants;
import java.util.function.UnaryOperator;

/**
 * e^x - 1: a {@link FineExp} less 1 in f32, and otherwise (2^k - 1) + 2^k * excess of a {@link PowerOfTwo}. Zeros keep their
 * sign, and -Inf gives -1.
 */
public final class Expm1 implements Forms {
    /** Below this, an odd function whose slope at 0 is 1 rounds to its argument in f64, and so does this one. */
    static final double TINY = 0x1p-54;

    /** The same in f32. {@link Exp#notTiny} changes nothing from here on. */
    static final double F32_TINY = 0x1p-30;

    /** The error in f32 is this share of the tail, and of a part of the value that stands for the small terms. */
    private static final double TAIL_ERROR = 0x1.8p-22;

    private static final double PART_OF_VALUE = 0x1p-18;

    @Override
    public Node exact(Node x, Node y) {
        FineExp power = FineExp.of(Exp.notTiny(x));
        DoubleDouble value = power.plus(DoubleDouble.sum(power.t(), x.like(-1)));
        Node approximation = PowerOfTwo.approximate(x.convert(Type.F64), ExpConstants.LOG2_E[0], -1);
        return Bracket.of(value.high(), value.low(), value.high().abs().fma(PART_OF_VALUE, value.low()), TAIL_ERROR)
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isOutside(x, F32_TINY, FineExp.REACH),
                        Floats.isOutside(x, F32_TINY, 128).or(x.isLess(-FineExp.REACH)),
                        Floats.isBeyond(x, 1).select(Floats.limit(x, -1, Double.POSITIVE_INFINITY), x),
                        round(approximation, x, x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        PowerOfTwo power = PowerOfTwo.natural(x.isLess(-50).select(x.like(-50), x), PowerOfTwo.Depth.DOUBLE);
        Node moderate = x.abs().isLess(TINY).select(x, power.minusOne().rounded());
        return Floats.unlessNaN(x, x.isGreater(100).select(power.toDouble(), moderate));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return PowerOfTwo.natural(x, PowerOfTwo.Depth.PRECISE).minusOne();
    }
}
