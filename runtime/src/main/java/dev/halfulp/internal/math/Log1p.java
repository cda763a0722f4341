package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.function.UnaryOperator;

/**
 * log(1 + x). Zeros keep their sign, -1 gives -Inf, and anything less gives NaN.
 *
 * <p>In f32 it is the method of {@link ExactLog} with a longer table, and otherwise a {@link BinaryLog} times ln(2). In both,
 * the reduced argument takes back what the rounding of 1 + x has lost.
 */
final class Log1p implements Forms {
    /** Up to this, the reciprocal of 1 + x is a normal float. */
    private static final double F32_REACH = 0x1p125;

    /** The error in f32 is this share of the square, and of a part of the leading terms that stands for the trailing ones. */
    private static final double TAIL_ERROR = 0x1.8p-23;

    private static final double TRAILING_SHARE = 0x1p-13;

    @Override
    public Node exact(Node x, Node y) {
        Node special = Floats.isOutside(x, Expm1.F32_TINY, Float.MAX_VALUE).or(x.isAtMost(x.like(-1)));
        return estimate(Exp.notTiny(x))
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isOutside(x, Expm1.F32_TINY, F32_REACH).or(x.isAtMost(x.like(-1))),
                        special,
                        LogArgument.ofSpecial(x.add(1), x),
                        round(approximate(x.convert(Type.F64)), x, x));
    }

    private static Bracket estimate(Node x) {
        Table table = Table.of(
                "log1p",
                Type.F32,
                LogConstants.FINE_RECIPROCALS,
                DoubleDouble.parts(LogConstants.FINE_ROWS, 0),
                DoubleDouble.parts(LogConstants.FINE_ROWS, 1));
        DoubleDouble sum = DoubleDouble.onePlus(x);
        LogArgument argument = LogArgument.ofNormal(sum.high(), LogConstants.FINE_TABLE_START);
        Node row = argument.row(table);
        Node e = argument.scaledExponent();
        Node c = table.lookup(row, 0);
        Node r = argument.mantissa().fma(c, x.like(-1));
        Node shrink = argument.overScale(c);
        Node s = sum.low().fma(shrink, r);

        // Near zero the head is x itself, and nothing is lost from it.
        Node leading = e.fma(0x1p-23 * LogConstants.FINE_OF_TWO[0], table.lookup(row, 1));
        Node head = leading.add(s);
        Node lost = sum.low().fma(shrink, leading.sub(head).add(r));
        Node linear = lost.add(e.fma(0x1p-23 * LogConstants.FINE_OF_TWO[1], table.lookup(row, 2)));
        Node square = s.mul(s);
        Node tail = square.fma(Polynomials.horner(s, LogConstants.FINE_CURVATURE), linear);
        return Bracket.of(head, tail, leading.abs().fma(TRAILING_SHARE, square), TAIL_ERROR);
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
        return LogArgument.withSpecialValues(
                x.add(1),
                x.abs()
                        .isLess(Expm1.TINY)
                        .select(x, of(x, BinaryLog.Depth.DOUBLE).rounded()));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return of(x, BinaryLog.Depth.PRECISE);
    }

    private static DoubleDouble of(Node x, BinaryLog.Depth depth) {
        DoubleDouble sum = DoubleDouble.sum(x.like(1), x);
        LogArgument argument = LogArgument.ofNormal(sum.high(), BinaryLog.START);
        // Near overflow the scale is no normal number, but there what was lost does not count.
        Node lost = x.isLess(0x1p100).select(sum.low().mul(argument.inverseScale()), x.like(0));
        DoubleDouble f = DoubleDouble.orderedSum(argument.mantissa().sub(1), lost);
        return BinaryLog.of(argument.doubleExponent(), f, f.add(2), depth)
                .mul(DoubleDouble.constant(LogConstants.LN2_PAIR, 0));
    }
}
