package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;

/**
 * log(1 + x): a {@link BinaryLog} times ln(2), whose f takes back what the rounding of 1 + x has lost. Zeros keep their
 * sign, -1 gives -Inf, and anything less gives NaN.
 */
final class Log1p implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        Node wide = x.convert(Type.F64);
        LogArgument argument = LogArgument.ofNormal(wide.add(1), BinaryLog.START);
        Node shrink = argument.inverseScale();
        Node approximation = BinaryLog.approximate(argument.wideExponent(), wide.fma(shrink, shrink.sub(1)))
                .mul(LogConstants.LN2);
        return LogArgument.withSpecialValues(x.add(1), Floats.withSignOf(round(approximation, x, x), x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return LogArgument.withSpecialValues(
                x.add(1),
                x.abs()
                        .isLess(Expm1.TINY)
                        .select(x, of(x, BinaryLog.Depth.DOUBLE).rounded()));
    }

    @Override
    public Wide precise(Node x, Node y) {
        return of(x, BinaryLog.Depth.PRECISE);
    }

    private static Wide of(Node x, BinaryLog.Depth depth) {
        Wide sum = Wide.sum(x.like(1), x);
        LogArgument argument = LogArgument.ofNormal(sum.high(), BinaryLog.START);
        // Near overflow the scale is no normal number, but there what was lost does not count.
        Node lost = x.isLess(0x1p100).select(sum.low().mul(argument.inverseScale()), x.like(0));
        Wide f = Wide.orderedSum(argument.mantissa().sub(1), lost);
        return BinaryLog.of(argument.wideExponent(), f, f.add(2), depth).mul(Wide.constant(LogConstants.LN2_PAIR, 0));
    }
}
