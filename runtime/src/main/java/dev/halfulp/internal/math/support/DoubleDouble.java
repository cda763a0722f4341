package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.function.BiFunction;

/**
 * A number as the unrounded sum of two f64s, the second far smaller. Its operations are good to about 2^-102. The exact sums
 * and products serve for f32 too.
 */
public record DoubleDouble(Node high, Node low) {
    public static DoubleDouble of(Node value) {
        return new DoubleDouble(value, value.like(0));
    }

    /** One of the constants in an array of pairs. */
    public static DoubleDouble constant(double[] pairs, int index) {
        return new DoubleDouble(
                Node.constant(Type.F64, pairs[2 * index]), Node.constant(Type.F64, pairs[2 * index + 1]));
    }

    /** A table's entry in a column and the next. */
    public static DoubleDouble lookup(Table table, Node row, int column) {
        return new DoubleDouble(table.lookup(row, column), table.lookup(row, column + 1));
    }

    /** The leading or the trailing parts of such an array. */
    public static double[] parts(double[] pairs, int part) {
        return Tables.column(pairs, 2, part);
    }

    /** The exact sum, by TwoSum. */
    public static DoubleDouble sum(Node a, Node b) {
        Node high = a.add(b);
        Node partOfB = high.sub(a);
        return new DoubleDouble(high, a.sub(high.sub(partOfB)).add(b.sub(partOfB)));
    }

    /** The exact sum by Fast2Sum, where the first is zero or has no smaller exponent than the second. */
    public static DoubleDouble orderedSum(Node a, Node b) {
        Node high = a.add(b);
        return new DoubleDouble(high, a.sub(high).add(b));
    }

    /** The exact sum of 1 and a float above -1. Their bits order them. */
    public static DoubleDouble onePlus(Node x) {
        Node one = x.like(1).bits();
        Node high = x.add(1);
        Node larger = x.bits().max(one).bitcast(x.type());
        return new DoubleDouble(
                high, larger.sub(high).add(x.bits().apply(Op.MIN, one).bitcast(x.type())));
    }

    /** a * b + c and the error of its rounding, where c is zero or the sum lies within a factor of two of it. */
    public static DoubleDouble fma(Node a, Node b, Node c) {
        Node high = a.fma(b, c);
        return new DoubleDouble(high, a.fma(b, c.sub(high)));
    }

    /** The exact product. */
    public static DoubleDouble product(Node a, Node b) {
        Node high = a.mul(b);
        return new DoubleDouble(high, a.fma(b, high.neg()));
    }

    public static DoubleDouble select(Node condition, DoubleDouble ifTrue, DoubleDouble ifFalse) {
        return new DoubleDouble(condition.select(ifTrue.high, ifFalse.high), condition.select(ifTrue.low, ifFalse.low));
    }

    public DoubleDouble add(DoubleDouble other) {
        DoubleDouble highs = sum(high, other.high);
        return orderedSum(highs.high, highs.low.add(low.add(other.low)));
    }

    public DoubleDouble add(Node other) {
        DoubleDouble highs = sum(high, other);
        return orderedSum(highs.high, highs.low.add(low));
    }

    public DoubleDouble add(double other) {
        return add(high.like(other));
    }

    public DoubleDouble mul(DoubleDouble other) {
        DoubleDouble highs = product(high, other.high);
        return new DoubleDouble(highs.high, high.fma(other.low, low.fma(other.high, highs.low)));
    }

    public DoubleDouble mul(Node other) {
        DoubleDouble highs = product(high, other);
        return new DoubleDouble(highs.high, low.fma(other, highs.low));
    }

    /** Multiplies by a power of two, or by its negative. */
    public DoubleDouble scale(Node factor) {
        return new DoubleDouble(high.mul(factor), low.mul(factor));
    }

    public DoubleDouble div(DoubleDouble other) {
        Node quotient = high.div(other.high);
        Node negated = quotient.neg();
        return new DoubleDouble(
                quotient,
                negated.fma(other.low, negated.fma(other.high, high).add(low)).div(other.high));
    }

    /** The same quotient with one division, which costs a bit of accuracy. */
    public DoubleDouble divByReciprocal(DoubleDouble other) {
        Node inverse = high.like(1).div(other.high);
        Node quotient = high.mul(inverse);
        Node negated = quotient.neg();
        return new DoubleDouble(
                quotient,
                negated.fma(other.high, high).add(negated.fma(other.low, low)).mul(inverse));
    }

    /** The square root of a number that is not zero. */
    public DoubleDouble sqrt() {
        Node root = high.apply(Op.SQRT);
        return new DoubleDouble(root, root.neg().fma(root, high).add(low).div(root.add(root)));
    }

    /** The same number with the nearest high part. */
    public DoubleDouble normalized() {
        return orderedSum(high, low);
    }

    /**
     * A polynomial in this number by Horner's rule, with coefficients given as pairs, lowest degree first. Each must
     * outweigh the sum of the terms above it.
     *
     * @param terms how many to take
     * @param pairedTerms how many of the lowest need more than an f64
     */
    public DoubleDouble polynomial(double[] pairs, int terms, int pairedTerms) {
        return polynomial(pairs, terms, pairedTerms, DoubleDouble::orderedSum);
    }

    /** The same for all of some coefficients, whatever their sizes. */
    public DoubleDouble anyPolynomial(double[] pairs, int pairedTerms) {
        return polynomial(pairs, pairs.length / 2, pairedTerms, DoubleDouble::sum);
    }

    private DoubleDouble polynomial(
            double[] pairs, int terms, int pairedTerms, BiFunction<Node, Node, DoubleDouble> exactSum) {
        Node top = constant(pairs, terms - 1).high;
        for (int degree = terms - 2; degree >= pairedTerms; degree--) {
            top = top.fma(high, constant(pairs, degree).high);
        }
        DoubleDouble sum = null;
        for (int degree = pairedTerms - 1; degree >= 0; degree--) {
            DoubleDouble above = sum == null ? mul(top) : mul(sum);
            DoubleDouble coefficient = constant(pairs, degree);
            DoubleDouble highs = exactSum.apply(coefficient.high, above.high);
            sum = new DoubleDouble(highs.high, highs.low.add(above.low.add(coefficient.low)));
        }
        return sum;
    }

    public Node rounded() {
        return high.add(low);
    }

    /** The neighbouring f64 with an odd last bit, unless one is exact. Rounding that again gives the right f32 or f16. */
    public Node roundedToOdd() {
        DoubleDouble normal = normalized();
        Node bits = normal.high.bits();
        Node truncated = bits.sub(bits.xor(normal.low.bits()).shiftRightUnsigned(63));
        return normal.low
                .isEqual(0)
                .select(normal.high, truncated.or(bits.like(1)).bitcast(Type.F64));
    }
}
