package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.support.Tables;
import dev.halfulp.internal.math.support.TripleDouble;
import dev.halfulp.internal.math.tables.DoubleLogConstants;
import dev.halfulp.internal.math.tables.LogConstants;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * The logarithm to a base, correctly rounded in f64. With x = 2^e * m and a tabulated c near 1/m, the natural one is
 * e ln(2) - log(c) + log(1 + r), where r = m c - 1 is exact and under 2^-5.5. {@link LogArgument} has the special values.
 *
 * <p>The accurate value is good to 2^-130. Subnormal arguments go straight to it.
 */
final class DoubleLog implements ExactDouble {
    private static final long START = Double.doubleToRawLongBits(Float.intBitsToFloat(LogConstants.FINE_TABLE_START));

    private static final Table TABLE = Table.of(
            "log_double",
            Type.F64,
            LogConstants.FINE_RECIPROCALS,
            DoubleDouble.parts(DoubleLogConstants.SHORT_ROWS, 0),
            DoubleDouble.parts(DoubleLogConstants.SHORT_ROWS, 1));
    private static final Table ACCURATE_TABLE = Tables.ofRows("log_triple", Type.F64, 3, DoubleLogConstants.ROWS);

    private final double[] slope;

    /** Takes what the natural logarithm is multiplied by, in three parts. */
    DoubleLog(double... slope) {
        this.slope = slope;
    }

    private record Reduced(Node row, Node e, Node r) {
        static Reduced of(LogArgument argument) {
            Node row = argument.row(TABLE).convert(Type.I32);
            Node m = argument.mantissa();
            return new Reduced(row, argument.doubleExponent(), m.fma(TABLE.lookup(row, 0), m.like(-1)));
        }
    }

    @Override
    public Node of(Node x) {
        return estimate(x)
                .bracket()
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isNotWithin(x, Double.MIN_NORMAL, Double.MAX_VALUE),
                        LogArgument.isNotPositiveAndFinite(x),
                        LogArgument.ofSpecial(x, x),
                        ExactDouble.call(rare -> accurate(rare).rounded(), x));
    }

    /**
     * The head takes the terms up to r^2, and the tail is about r^3 / 3. In units of u times that, the cube costs 2, the series with
     * the terms left out 1.5, the tail and the test 1 each, and another base 2 more. The sum is under 8, and so under 3 u |r^3|.
     * The trailing parts are under 2^-43 (|e| + 1), and the head is at least 2^-8 (|e| + 1) unless they are zero, so their errors
     * come to under 2^-84 of it.
     */
    @Override
    public Estimate estimate(Node x) {
        Reduced reduced = Reduced.of(LogArgument.ofNormal(x, START));
        Node r = reduced.r;
        DoubleDouble quadratic = DoubleDouble.fma(r.mul(-0.5), r, r);
        // The leading parts are so short that their sum is exact.
        Node leading = reduced.e.fma(LogConstants.DOUBLE_LN2_LEADING, TABLE.lookup(reduced.row, 1));
        Node trailing = reduced.e.fma(LogConstants.DOUBLE_LN2_TRAILING, TABLE.lookup(reduced.row, 2));
        DoubleDouble sum = DoubleDouble.orderedSum(leading, quadratic.high());
        Node square = r.mul(r);
        Node cube = square.mul(r);
        double[] higher = Arrays.copyOfRange(Tables.column(DoubleLogConstants.SERIES, 3, 0), 2, 13);
        Node tail = cube.fma(Polynomials.inPairs(r, square, higher), sum.low().add(trailing.add(quadratic.low())));
        Node scale = sum.high().abs().fma(0x1p-33, cube.abs());
        if (slope[0] == 1) {
            return new Estimate(sum.high(), tail, scale, 0x1p-51);
        }
        DoubleDouble product = DoubleDouble.product(sum.high(), r.like(slope[0]));
        return new Estimate(
                product.high(), tail.fma(slope[0], sum.high().fma(slope[1], product.low())), scale, 0x1p-51 * slope[0]);
    }

    @Override
    public TripleDouble accurate(Node x) {
        Reduced reduced = Reduced.of(new LogArgument(x, START));
        TripleDouble natural = TripleDouble.constant(DoubleLogConstants.LN2, 0)
                .mul(reduced.e)
                .add(TripleDouble.lookup(ACCURATE_TABLE, reduced.row))
                .add(TripleDouble.polynomial(reduced.r, DoubleLogConstants.SERIES, 15, 6)
                        .mul(reduced.r));
        return slope[0] == 1 ? natural : natural.mul(TripleDouble.constant(slope, 0));
    }
}
