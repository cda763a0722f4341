package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import java.util.stream.IntStream;

/** A number as the unrounded sum of two f64s, the second far smaller. Its operations are good to about 2^-102. */
record Wide(Node high, Node low) {
    static Wide of(Node value) {
        return new Wide(value, value.like(0));
    }

    /** One of the constants in an array of pairs. */
    static Wide constant(double[] pairs, int index) {
        return new Wide(Node.constant(Type.F64, pairs[2 * index]), Node.constant(Type.F64, pairs[2 * index + 1]));
    }

    /** The leading or the trailing parts of such an array. */
    static double[] parts(double[] pairs, int part) {
        return IntStream.range(0, pairs.length / 2)
                .mapToDouble(index -> pairs[2 * index + part])
                .toArray();
    }

    /** The exact sum. */
    static Wide sum(Node a, Node b) {
        Node high = a.add(b);
        Node partOfB = high.sub(a);
        return new Wide(high, a.sub(high.sub(partOfB)).add(b.sub(partOfB)));
    }

    /** The exact sum, where the first is zero or has no smaller exponent than the second. */
    static Wide orderedSum(Node a, Node b) {
        Node high = a.add(b);
        return new Wide(high, a.sub(high).add(b));
    }

    /** The exact product. */
    static Wide product(Node a, Node b) {
        Node high = a.mul(b);
        return new Wide(high, a.fma(b, high.neg()));
    }

    static Wide select(Node condition, Wide ifTrue, Wide ifFalse) {
        return new Wide(condition.select(ifTrue.high, ifFalse.high), condition.select(ifTrue.low, ifFalse.low));
    }

    Wide add(Wide other) {
        Wide highs = sum(high, other.high);
        return orderedSum(highs.high, highs.low.add(low.add(other.low)));
    }

    Wide add(Node other) {
        Wide highs = sum(high, other);
        return orderedSum(highs.high, highs.low.add(low));
    }

    Wide add(double other) {
        return add(high.like(other));
    }

    Wide mul(Wide other) {
        Wide highs = product(high, other.high);
        return new Wide(highs.high, high.fma(other.low, low.fma(other.high, highs.low)));
    }

    Wide mul(Node other) {
        Wide highs = product(high, other);
        return new Wide(highs.high, low.fma(other, highs.low));
    }

    /** Multiplies by a power of two, or by its negative. */
    Wide scale(Node factor) {
        return new Wide(high.mul(factor), low.mul(factor));
    }

    Wide div(Wide other) {
        Node quotient = high.div(other.high);
        Node negated = quotient.neg();
        return new Wide(
                quotient,
                negated.fma(other.low, negated.fma(other.high, high).add(low)).div(other.high));
    }

    /**
     * A polynomial in this number by Horner's rule, with coefficients given as pairs, lowest degree first. Each must
     * outweigh the sum of the terms above it.
     *
     * @param terms how many to take
     * @param wideTerms how many of the lowest need more than an f64
     */
    Wide polynomial(double[] pairs, int terms, int wideTerms) {
        Node top = constant(pairs, terms - 1).high;
        for (int degree = terms - 2; degree >= wideTerms; degree--) {
            top = top.fma(high, constant(pairs, degree).high);
        }
        Wide sum = null;
        for (int degree = wideTerms - 1; degree >= 0; degree--) {
            Wide above = sum == null ? mul(top) : mul(sum);
            Wide coefficient = constant(pairs, degree);
            Wide highs = orderedSum(coefficient.high, above.high);
            sum = new Wide(highs.high, highs.low.add(above.low.add(coefficient.low)));
        }
        return sum;
    }

    Node rounded() {
        return high.add(low);
    }

    /** The neighbouring f64 with an odd last bit, unless one is exact. Rounding that again gives the right f32 or f16. */
    Node roundedToOdd() {
        Wide normal = orderedSum(high, low);
        Node bits = normal.high.bits();
        Node truncated = bits.sub(bits.xor(normal.low.bits()).shiftRightUnsigned(63));
        return normal.low
                .isEqual(0)
                .select(normal.high, truncated.or(bits.like(1)).bitcast(Type.F64));
    }
}
