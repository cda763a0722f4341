package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.tables.CircleConstants;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** An angle as a whole number of quarter turns, of which only the low bits count, and a rest of at most pi / 4. */
record QuarterTurns(Node count, DoubleDouble rest) {
    /** Up to here three doubles hold enough of pi. */
    private static final double MODERATE = 0x1p30;

    private static final int PIECE_BITS = 48;
    private static final int PIECES_USED = 5;
    private static final DoubleDouble HALF_PI = DoubleDouble.constant(CircleConstants.HALF_PI, 0);

    /** Each row has the pieces of 2 / pi from its own on, in their proportions. */
    private static final Table PIECES = Table.of(
            "two_over_pi",
            Type.F64,
            IntStream.range(0, PIECES_USED)
                    .mapToObj(column -> Arrays.stream(
                                    Arrays.copyOfRange(CircleConstants.TWO_OVER_PI, column, column + 32))
                            .map(piece -> Math.scalb(piece, -PIECE_BITS * column))
                            .toArray())
                    .toArray(double[][]::new));

    /** Cody and Waite's reduction: the first difference is exact. */
    static QuarterTurns ofModerate(Node x) {
        NearestInteger turns = NearestInteger.of(x, 2 / Math.PI);
        Node minus = turns.value().neg();
        DoubleDouble second = DoubleDouble.product(minus, HALF_PI.low());
        DoubleDouble tail = new DoubleDouble(second.high(), minus.fma(CircleConstants.HALF_PI_THIRD, second.low()));
        return new QuarterTurns(turns.lowBits(), tail.add(minus.fma(HALF_PI.high(), x)));
    }

    /**
     * Payne and Hanek's, for any finite x. The leading pieces of 2 / pi give only whole turns and are skipped. The product with
     * each further one is exact, and whole quarters are taken out as they come, so that the sum cancels without loss.
     */
    static QuarterTurns ofAny(Node x) {
        Node lastPlace = x.abs().bits().shiftRight(52).convert(Type.I32).sub(1023 + 52);
        Node spareBits = lastPlace.sub(2).max(lastPlace.like(0));
        // This is a division by 48 for all that it can be.
        Node row = spareBits.mul(1366).shiftRight(16);
        Node scaled = x.bits()
                .sub(row.mul(PIECE_BITS).convert(Type.I64).shiftLeft(52))
                .bitcast(Type.F64);
        Node count = x.like(0);
        DoubleDouble sum = DoubleDouble.of(count);
        for (int piece = 0; piece < PIECES_USED; piece++) {
            DoubleDouble product = DoubleDouble.product(scaled, PIECES.lookup(row, piece));
            for (Node part : List.of(product.high(), product.low())) {
                sum = sum.add(piece < 2 ? withoutWholeTurns(part) : part);
                Node whole = NearestInteger.of(sum.high(), 1).value();
                count = count.add(whole);
                sum = DoubleDouble.orderedSum(sum.high().sub(whole), sum.low());
            }
        }
        return new QuarterTurns(NearestInteger.of(count, 1).lowBits(), sum.mul(HALF_PI));
    }

    /** Takes multiples of 2^52 and then of 4 out of a number below 2^103. */
    private static Node withoutWholeTurns(Node quarters) {
        Node smaller = quarters.sub(quarters.add(0x1.8p104).sub(0x1.8p104));
        return smaller.sub(smaller.add(0x1.8p54).sub(0x1.8p54));
    }

    /** The sine of the angle plus some more quarter turns, by so many terms of Taylor's series. */
    DoubleDouble sine(int more, int terms, int pairedTerms) {
        Node turns = count.add(more);
        DoubleDouble square = rest.mul(rest);
        DoubleDouble value = DoubleDouble.select(
                turns.and(1).isEqual(0),
                rest.mul(square.polynomial(CircleConstants.SINE_TAYLOR, terms, pairedTerms)),
                square.polynomial(CircleConstants.COSINE_TAYLOR, terms, pairedTerms));
        return value.scale(turns.and(2)
                .isEqual(0)
                .select(square.high().like(1), square.high().like(-1)));
    }

    /** The tangent, likewise. */
    DoubleDouble tangent(int terms, int pairedTerms) {
        DoubleDouble square = rest.mul(rest);
        DoubleDouble sine = rest.mul(square.polynomial(CircleConstants.SINE_TAYLOR, terms, pairedTerms));
        DoubleDouble cosine = square.polynomial(CircleConstants.COSINE_TAYLOR, terms, pairedTerms);
        Node even = count.and(1).isEqual(0);
        return DoubleDouble.select(even, sine, cosine.scale(square.high().like(-1)))
                .div(DoubleDouble.select(even, cosine, sine).normalized());
    }

    /** A function in f64, given its results for tiny and for moderate angles. Huge ones call its precise form. */
    static Node inDouble(Forms function, Node x, Node ofTiny, Node ofModerate) {
        Node ofHuge = Routine.of(
                        Type.F64,
                        2,
                        wide -> function.precise(wide.getFirst(), wide.getLast())
                                .rounded())
                .call(x, x);
        Node huge = x.abs().isGreater(MODERATE).and(x.abs().isLess(Double.POSITIVE_INFINITY));
        Node result = huge.rare(
                Node.Rarity.HARD_TO_ROUND, ofHuge, x.abs().isLess(Expm1.TINY).select(ofTiny, ofModerate));
        return Floats.isNotFinite(x)
                .rare(Node.Rarity.SPECIAL_INPUT, x.like(Double.NaN).bits(), result.bits())
                .bitcast(x.type());
    }
}
