package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.support.Tables;
import dev.halfulp.internal.math.support.TripleDouble;
import dev.halfulp.internal.math.tables.DoubleExpConstants;
import java.util.Arrays;

/**
 * e^x, or if it is the binary one 2^x, correctly rounded in f64. The result is 2^(n / 32) e^s, where n is an integer and |s| is at
 * most ln(2) / 64, which is 2^-6.5.
 *
 * <p>The accurate value is good to 2^-135. Near zero its 1 stands apart, and from 2^-30 down the error is under 2^-159.
 */
record DoubleExp(boolean binary) implements ExactDouble {
    private static final int ROW_BITS = 5;
    private static final int ROWS = 1 << ROW_BITS;

    private static final Table TABLE = Table.of(
            "exp_double", Type.F64, Tables.column(DoubleExpConstants.POWERS, 3, 0), DoubleExpConstants.SHORTFALLS);
    private static final Table ACCURATE_TABLE = Tables.ofRows("exp_triple", Type.F64, 3, DoubleExpConstants.POWERS);

    /** The argument whose result is 2. */
    private double octave() {
        return binary ? 1 : DoubleExpConstants.LN2[0];
    }

    private NearestInteger steps(Node x) {
        return NearestInteger.of(x, ROWS / octave(), 0);
    }

    /** x less n steps, with only the first part of any ln(2). It is exact. */
    private Node rest(Node x, NearestInteger n) {
        return n.value().fma(-octave() / ROWS, x);
    }

    @Override
    public Node of(Node x) {
        Node tame = ExactDouble.notTiny(x);
        NearestInteger n = steps(tame);
        Node exponent = n.biasedBits().shiftRightUnsigned(ROW_BITS).shiftLeft(52);
        return estimate(tame, n)
                .bracket()
                .orElse(
                        significand -> significand.bits().add(exponent).bitcast(Type.F64),
                        Floats.isBeyond(x, 1021 * octave()),
                        Floats.isBeyond(x, 1080 * octave()),
                        Floats.limit(x, 0, Double.POSITIVE_INFINITY),
                        ExactDouble.call(this::slow, x));
    }

    @Override
    public Estimate estimate(Node x) {
        return estimate(x, steps(x));
    }

    /**
     * With t from the table and z = s^2, the tail is about t z / 2. In units of u t z, the rounding of s costs 1. That of z, of the
     * series, of the rest, of the tail and of the test cost just over 1/2 each, and the terms left out 2^-11. The sum is under 4.
     * The small term is under 2^-43, so its own errors, and its share of those roundings, come to under 2^-92 t.
     */
    private Estimate estimate(Node x, NearestInteger n) {
        double[] ln2 = DoubleExpConstants.LN2;
        Node row = n.biasedBits().convert(Type.I32);
        Node t = TABLE.lookup(row, 0);
        Node r = rest(x, n);
        Node small;
        if (binary) {
            DoubleDouble product = DoubleDouble.product(r, x.like(ln2[0]));
            small = r.fma(ln2[1], TABLE.lookup(row, 1)).add(product.low());
            r = product.high();
        } else {
            small = n.value().fma(-ln2[1] / ROWS, TABLE.lookup(row, 1));
        }
        Node s = r.add(small);
        Node square = s.mul(s);
        double[] curvature = Arrays.copyOfRange(Tables.column(DoubleExpConstants.SERIES, 3, 0), 1, 8);
        Node rest = square.fma(Polynomials.inPairs(s, square, curvature), small);
        DoubleDouble linear = DoubleDouble.fma(t, r, t);
        return new Estimate(linear.high(), t.fma(rest, linear.low()), t.mul(square.add(0x1p-40)), 0x1p-51);
    }

    @Override
    public TripleDouble accurate(Node x) {
        NearestInteger n = steps(x);
        TripleDouble s = binary
                ? TripleDouble.constant(DoubleExpConstants.LN2, 0).mul(rest(x, n))
                : TripleDouble.constant(DoubleExpConstants.LN2, 1)
                        .mul(n.value().mul(-1.0 / ROWS))
                        .add(rest(x, n));
        TripleDouble t = TripleDouble.lookup(ACCURATE_TABLE, n.biasedBits().convert(Type.I32));
        return t.add(t.mul(s.mul(s.polynomial(DoubleExpConstants.SERIES, 9, 4))));
    }

    /** A subnormal result rounds as it would with the least normal number added. */
    private Node slow(Node x) {
        TripleDouble significand = accurate(x);
        Node whole = steps(x).biasedBits().convert(Type.I32).shiftRight(ROW_BITS);
        Node leastNormal = NearestInteger.of(
                        whole.like(Double.MIN_EXPONENT)
                                .sub(whole)
                                .max(whole.like(-2))
                                .convert(Type.F64),
                        1)
                .power();
        Node offset = significand.rounded().isLess(leastNormal).select(leastNormal, x.like(0));
        return NearestInteger.of(whole.convert(Type.F64), 1)
                .scale(significand.add(offset).rounded().sub(offset));
    }
}
