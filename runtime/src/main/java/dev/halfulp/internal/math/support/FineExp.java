package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.tables.ExpConstants;
import dev.halfulp.internal.math.tables.LogConstants;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * What the exact f32 forms that are made of e^x share: e^x = t * (1 + r + rest), to about 2^-36. Here t is a float near
 * 2^(n / 32), r is a float of at most ln(2) / 64, and the rest is under 2^-13. It is the method of {@code ExactExp} with a
 * longer table.
 */
public record FineExp(Node t, Node r, Node rest) {
    /** Up to this magnitude of x, both t and its reciprocal are normal numbers. */
    public static final double REACH = 86;

    private static final int ROWS = 32;

    /** This moves n to where its whole part is added to the exponent of t. The table's floats have the other bits taken off. */
    private static final int SHIFT = 23 - Integer.numberOfTrailingZeros(ROWS);

    private static final Table TABLE = table();

    private static Table table() {
        double[] powers = Tables.column(ExpConstants.FINE_POWERS, 2, 0);
        Arrays.setAll(
                powers, row -> Float.intBitsToFloat(Float.floatToRawIntBits((float) powers[row]) - (row << SHIFT)));
        return Table.of("exp_fine", Type.F32, powers, Tables.column(ExpConstants.FINE_POWERS, 2, 1));
    }

    /** Takes an x that is not so small that its square is subnormal. */
    public static FineExp of(Node x) {
        return of(x, UnaryOperator.identity());
    }

    /** Of an exponent that has a trailing part. */
    public static FineExp of(DoubleDouble x) {
        return of(x.high(), x.low()::add);
    }

    private static FineExp of(Node x, UnaryOperator<Node> withTrailingPart) {
        NearestInteger n = NearestInteger.of(x, ROWS / LogConstants.LN2, 0);
        Node steps = n.value();
        Node row = n.biasedBits();
        Node r = steps.fma(-ExpConstants.LN2[0] / ROWS, x);
        Node small = withTrailingPart.apply(steps.fma(-ExpConstants.LN2[1] / ROWS, TABLE.lookup(row, 1)));
        Node s = r.add(small);
        return new FineExp(
                TABLE.lookup(row, 0).bits().add(row.shiftLeft(SHIFT)).bitcast(Type.F32),
                r,
                s.mul(s).fma(Polynomials.horner(s, ExpConstants.FINE_CURVATURE), small));
    }

    /** The power as a head and a tail. */
    public DoubleDouble value() {
        DoubleDouble linear = DoubleDouble.fma(t, r, t);
        return new DoubleDouble(linear.high(), t.fma(rest, linear.low()));
    }

    public FineExp negated() {
        return new FineExp(t.neg(), r, rest);
    }

    /** The power plus a number, as a head and a tail, given the exact sum of t and that number. */
    public DoubleDouble plus(DoubleDouble sum) {
        DoubleDouble linear = DoubleDouble.fma(t, r, sum.high());
        return new DoubleDouble(linear.high(), t.fma(rest, linear.low().add(sum.low())));
    }
}
