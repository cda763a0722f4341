package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A number as the unrounded sum of three f64s, each about 2^-53 of the one before. An operation loses about 2^-155 of its larger
 * operand, or of the product. Results are not normalized, so after a sum that cancels only that absolute bound holds.
 */
public record TripleDouble(Node high, Node middle, Node low) {
    public static TripleDouble of(Node value) {
        return new TripleDouble(value, value.like(0), value.like(0));
    }

    /** Three doubles from some place in an array. */
    public static TripleDouble constant(double[] parts, int first) {
        return new TripleDouble(
                Node.constant(Type.F64, parts[first]),
                Node.constant(Type.F64, parts[first + 1]),
                Node.constant(Type.F64, parts[first + 2]));
    }

    /** A row of a table with three columns. */
    public static TripleDouble lookup(Table table, Node row) {
        return new TripleDouble(table.lookup(row, 0), table.lookup(row, 1), table.lookup(row, 2));
    }

    public TripleDouble add(TripleDouble other) {
        return add(DoubleDouble.sum(high, other.high), other);
    }

    private TripleDouble add(DoubleDouble highs, TripleDouble other) {
        DoubleDouble middles = DoubleDouble.sum(middle, other.middle);
        DoubleDouble carried = DoubleDouble.sum(highs.low(), middles.high());
        return new TripleDouble(
                highs.high(),
                carried.high(),
                low.add(other.low).add(middles.low()).add(carried.low()));
    }

    public TripleDouble add(Node other) {
        DoubleDouble highs = DoubleDouble.sum(high, other);
        DoubleDouble carried = DoubleDouble.sum(middle, highs.low());
        return new TripleDouble(highs.high(), carried.high(), low.add(carried.low()));
    }

    public TripleDouble mul(TripleDouble other) {
        DoubleDouble highs = DoubleDouble.product(high, other.high);
        DoubleDouble first = DoubleDouble.product(high, other.middle);
        DoubleDouble second = DoubleDouble.product(middle, other.high);
        DoubleDouble crossed = DoubleDouble.sum(first.high(), second.high());
        DoubleDouble carried = DoubleDouble.sum(highs.low(), crossed.high());
        Node lows = high.fma(
                other.low,
                low.fma(other.high, middle.fma(other.middle, first.low().add(second.low()))));
        return new TripleDouble(
                highs.high(), carried.high(), lows.add(crossed.low()).add(carried.low()));
    }

    public TripleDouble mul(Node other) {
        DoubleDouble highs = DoubleDouble.product(high, other);
        DoubleDouble middles = DoubleDouble.product(middle, other);
        DoubleDouble carried = DoubleDouble.sum(highs.low(), middles.high());
        return new TripleDouble(
                highs.high(), carried.high(), low.fma(other, middles.low()).add(carried.low()));
    }

    /** The same number, with the parts in their proportions again after a sum has cancelled. */
    public TripleDouble normalized() {
        DoubleDouble highs = DoubleDouble.sum(high, middle);
        DoubleDouble lows = DoubleDouble.sum(highs.low(), low);
        DoubleDouble first = DoubleDouble.sum(highs.high(), lows.high());
        return new TripleDouble(first.high(), first.low(), lows.low());
    }

    /**
     * A polynomial in this number by Horner's rule, with coefficients given as triples, lowest degree first. Each must outweigh
     * the sum of the terms above it.
     *
     * @param pairedTerms how many of the lowest need more than an f64
     * @param tripleTerms how many of those need more than two
     */
    public TripleDouble polynomial(double[] triples, int pairedTerms, int tripleTerms) {
        return polynomial(new DoubleDouble(high, middle), this::mul, triples, pairedTerms, tripleTerms);
    }

    /** The same in one f64. */
    public static TripleDouble polynomial(Node x, double[] triples, int pairedTerms, int tripleTerms) {
        return polynomial(DoubleDouble.of(x), sum -> sum.mul(x), triples, pairedTerms, tripleTerms);
    }

    private static TripleDouble polynomial(
            DoubleDouble x, UnaryOperator<TripleDouble> timesX, double[] triples, int pairedTerms, int tripleTerms) {
        double[] pairs = IntStream.range(3 * tripleTerms, triples.length)
                .filter(index -> index % 3 < 2)
                .mapToDouble(index -> triples[index])
                .toArray();
        DoubleDouble higher = x.polynomial(pairs, pairs.length / 2, pairedTerms - tripleTerms);
        var sum = new TripleDouble(higher.high(), higher.low(), higher.high().like(0));
        for (int degree = tripleTerms - 1; degree >= 0; degree--) {
            TripleDouble above = timesX.apply(sum);
            TripleDouble coefficient = constant(triples, 3 * degree);
            sum = coefficient.add(DoubleDouble.orderedSum(coefficient.high, above.high), above);
        }
        return sum;
    }

    /** The nearest f64, by Boldo and Melquiond's sum of three numbers. */
    public Node rounded() {
        DoubleDouble lows = DoubleDouble.sum(middle, low);
        DoubleDouble highs = DoubleDouble.sum(high, lows.high());
        return highs.high().add(DoubleDouble.sum(highs.low(), lows.low()).roundedToOdd());
    }
}
