package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.BinaryLog;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.FineLog;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.tables.LogConstants;
import java.util.function.UnaryOperator;

/**
 * log(1 + x). Zeros keep their sign, -1 gives -Inf, and anything less gives NaN.
 *
 * <p>In f32 it is a {@link FineLog}, and otherwise a {@link BinaryLog} times ln(2). In both, the reduced argument takes back
 * what the rounding of 1 + x has lost.
 */
public final class Log1p implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        Node undefined = x.isAtMost(x.like(-1));
        return FineLog.of(DoubleDouble.onePlus(Exp.notTiny(x)))
                .bracket()
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isOutside(x, Expm1.F32_TINY, FineLog.REACH).or(undefined),
                        Floats.isOutside(x, Expm1.F32_TINY, Float.MAX_VALUE).or(undefined),
                        LogArgument.ofSpecial(x.add(1), x),
                        round(approximate(x.convert(Type.F64)), x, x));
    }

    /** In plain f64, to 2^-49. */
    static Node approximate(Node x) {
        LogArgument argument = LogArgument.ofNormal(x.add(1), BinaryLog.START);
        Node shrink = argument.inverseScale();
        return BinaryLog.approximate(argument.doubleExponent(), x.fma(shrink, shrink.sub(1)))
                .mul(LogConstants.LN2);
    }

    @Override
    public Node inDouble(Node x, Node y) {
        Node result = of(x, UnaryOperator.identity(), BinaryLog.Depth.DOUBLE).rounded();
        return LogArgument.withSpecialValues(
                x.add(1), x.abs().isLess(Expm1.TINY).select(x, result));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return of(x, UnaryOperator.identity(), BinaryLog.Depth.PRECISE);
    }

    /** Of a positive number. */
    static DoubleDouble of(DoubleDouble x, BinaryLog.Depth depth) {
        return of(x.high(), lost -> lost.add(x.low()), depth);
    }

    private static DoubleDouble of(Node x, UnaryOperator<DoubleDouble> withTrailingPart, BinaryLog.Depth depth) {
        DoubleDouble sum = DoubleDouble.sum(x.like(1), x);
        LogArgument argument = LogArgument.ofNormal(sum.high(), BinaryLog.START);
        // Near overflow the scale is no normal number, but there what was lost does not count.
        Node shrink = x.isLess(0x1p1000).select(argument.inverseScale(), x.like(0));
        DoubleDouble lost = withTrailingPart.apply(DoubleDouble.of(sum.low())).scale(shrink);
        DoubleDouble f = lost.add(argument.mantissa().sub(1));
        return BinaryLog.of(argument.doubleExponent(), f, f.add(2), depth)
                .mul(DoubleDouble.constant(LogConstants.LN2_PAIR, 0));
    }
}
