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
import dev.halfulp.internal.math.tables.DoubleCircleConstants;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The sine, or with a quarter turn added the cosine, correctly rounded in f64. With x = a + s, where a is a multiple of pi / 32
 * whose sine S and cosine C are in a table, it is S cos(s) + C sin(s). The table covers half a turn, and the sign comes last.
 *
 * <p>The accurate value is good to 2^-128, even at the double that lies nearest a zero. For the cosine near zero its 1 stands
 * apart, and the error falls with x, to under 2^-150 from 2^-10 down.
 */
record DoubleSinCos(int quarterTurns) implements ExactDouble {
    private static final int ROW_BITS = 5;
    private static final int ROWS = 1 << ROW_BITS;

    /** Up to here three doubles hold enough of pi for the estimate. */
    private static final double MODERATE = 0x1p30;

    private static final Table TABLE = table();
    private static final Table SINES =
            Tables.ofRows("sine_triple", Type.F64, 3, Arrays.copyOf(DoubleCircleConstants.SINES, 3 * ROWS));
    private static final Table COSINES = Tables.ofRows(
            "cosine_triple", Type.F64, 3, Arrays.copyOfRange(DoubleCircleConstants.SINES, 3 * ROWS / 2, 9 * ROWS / 2));
    private static final Table STEPS = Tables.ofRows("steps", Type.F64, 5, DoubleCircleConstants.STEPS);

    private static Table table() {
        double[] high = Tables.column(DoubleCircleConstants.SINES, 3, 0);
        double[] low = Tables.column(DoubleCircleConstants.SINES, 3, 1);
        return Table.of(
                "sine_double",
                Type.F64,
                Arrays.copyOf(high, ROWS),
                Arrays.copyOf(low, ROWS),
                Arrays.copyOfRange(high, ROWS / 2, high.length),
                Arrays.copyOfRange(low, ROWS / 2, low.length));
    }

    private NearestInteger steps(Node x, double factor) {
        return NearestInteger.of(x, factor, quarterTurns * ROWS / 2);
    }

    private static Node signed(Node value, NearestInteger n) {
        return value.bits()
                .xor(n.biasedBits().shiftLeft(63 - ROW_BITS).and(Long.MIN_VALUE))
                .bitcast(Type.F64);
    }

    @Override
    public Node of(Node x) {
        Node tame = ExactDouble.notTiny(x);
        NearestInteger n = steps(tame, ROWS / Math.PI);
        double least = quarterTurns == 0 ? Expm1.TINY : 0;
        return estimate(tame, n)
                .bracket()
                .orElse(
                        value -> signed(value, n),
                        Floats.isOutside(x, least, MODERATE),
                        Floats.isOutside(x, least, Double.MAX_VALUE),
                        Floats.nanIf(Floats.isNotFinite(x), x),
                        ExactDouble.call(this::slow, x));
    }

    @Override
    public Estimate estimate(Node x) {
        return estimate(x, steps(x, ROWS / Math.PI));
    }

    /**
     * The head takes the terms up to s^2, and the tail is about A + B, with A = -C s^3 / 6 and B = S s^4 / 24. Either C is zero, or
     * B is at most an eighth of A. In units of u A, the series costs 1.5, and the trailing parts of C and s that are left out cost 1
     * and 3. For B these are 1.5, 1 and 4, and two products cost 2. Their sum, the cube, the tail and the test cost 5 of A + B. All
     * that is under 14 u |A + B|. The other small terms cost under 2^-80 of the head, and the reduction under 2^-155 |x|.
     */
    private static Estimate estimate(Node x, NearestInteger n) {
        double[] step = DoubleCircleConstants.STEP;
        Node count = n.value();
        // Cody and Waite's reduction: the first difference is exact.
        DoubleDouble second = DoubleDouble.product(count, x.like(-step[1]));
        DoubleDouble angle = DoubleDouble.sum(count.fma(-step[0], x), second.high());
        Node s = angle.high();
        Node small = angle.low().add(count.fma(-step[2], second.low()));

        Node row = n.biasedBits().convert(Type.I32);
        DoubleDouble sine = DoubleDouble.lookup(TABLE, row, 0);
        DoubleDouble cosine = DoubleDouble.lookup(TABLE, row, 2);
        Node minusHalf = s.mul(-0.5);
        DoubleDouble secant = DoubleDouble.fma(sine.high(), minusHalf, cosine.high());
        DoubleDouble value = DoubleDouble.fma(s, secant.high(), sine.high());
        Node turn = sine.high().mul(s);
        Node ofLows = s.fma(secant.low().add(sine.low().fma(minusHalf, cosine.low())), sine.low());
        Node linear = small.fma(cosine.high().sub(turn), ofLows).add(value.low());

        Node square = s.mul(s);
        Node higher = square.mul(s)
                .mul(cosine.high()
                        .fma(
                                Polynomials.horner(square, DoubleCircleConstants.HIGHER_SINE),
                                turn.mul(Polynomials.horner(square, DoubleCircleConstants.HIGHER_COSINE))));
        Node scale = x.abs().fma(0x1p-106, value.high().abs().fma(0x1p-31, higher.abs()));
        return new Estimate(value.high(), higher.add(linear), scale, 0x1p-49);
    }

    /** An angle in steps of pi / 32: a whole number of them, of which only the low bits count, and a fraction. */
    private record Angle(NearestInteger count, TripleDouble fraction) {}

    /**
     * Payne and Hanek's reduction. The exponent picks a row that has 32 / pi without the bits that could give only whole turns. The
     * products with its parts are exact, and are added from the largest down, so the fraction is off by under 2^-187. No double
     * brings it below 2^-58 at a zero of the function.
     */
    private Angle reduce(Node x) {
        Node exponent =
                Floats.magnitudeBits(x).shiftRightUnsigned(52).convert(Type.I32).sub(Double.MAX_EXPONENT);
        Node row = exponent.max(exponent.like(0)).shiftRight(4);
        Node scaled = x.bits().sub(row.convert(Type.I64).shiftLeft(52 + 4)).bitcast(Type.F64);
        List<DoubleDouble> products = IntStream.range(0, 4)
                .mapToObj(part -> DoubleDouble.product(scaled, STEPS.lookup(row, part)))
                .toList();

        // The first product is under 2^74. This takes the multiples of 2^28 out of it.
        Node first = products.get(0).high();
        DoubleDouble leading = DoubleDouble.sum(
                first.sub(first.add(0x1.8p80).sub(0x1.8p80)), products.get(0).low());
        DoubleDouble whole = DoubleDouble.sum(leading.high(), products.get(1).high());
        NearestInteger count = steps(whole.high(), 1);
        TripleDouble fraction =
                new TripleDouble(whole.high().sub(count.value()), whole.low(), leading.low()).normalized();
        fraction = fraction.add(products.get(1).low());
        for (DoubleDouble product : products.subList(2, 4)) {
            fraction = fraction.add(product.high()).add(product.low());
        }
        return new Angle(count, fraction.add(scaled.mul(STEPS.lookup(row, 4))).normalized());
    }

    @Override
    public TripleDouble accurate(Node x) {
        return accurate(reduce(x));
    }

    private static TripleDouble accurate(Angle angle) {
        Node row = angle.count.biasedBits().convert(Type.I32);
        TripleDouble square = angle.fraction.mul(angle.fraction);
        TripleDouble sine = angle.fraction.mul(square.polynomial(DoubleCircleConstants.SINE, 6, 3));
        TripleDouble cosine = square.polynomial(DoubleCircleConstants.COSINE, 7, 3);
        return TripleDouble.lookup(SINES, row)
                .mul(cosine)
                .add(TripleDouble.lookup(COSINES, row).mul(sine));
    }

    private Node slow(Node x) {
        Angle angle = reduce(x);
        return signed(accurate(angle).rounded(), angle.count);
    }
}
