package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.tables.LogConstants;

/**
 * What {@code Log1p}, {@code Pow} and the double-double forms of {@code Log2} and {@code Log10} share: with x = 2^e * (1 + f) and s = f / (2 + f), log2(x) is e plus 2 atanh(s) /
 * ln(2), whose series has odd powers only.
 */
public final class BinaryLog {
    /** The bits of the least mantissa, with which |s| is at most 0.172. */
    public static final long START = Double.doubleToRawLongBits(Math.sqrt(0.5));

    /** How many terms of the series are taken, and how many of them are double-doubles. */
    public enum Depth {
        /** To 2^-58. */
        DOUBLE(11, 1),
        /** To 2^-69, which a power in f64 needs too. */
        PRECISE(13, 3),
        /** To 2^-100. */
        UTMOST(19, 10);

        public final int terms;
        public final int pairedTerms;

        Depth(int terms, int pairedTerms) {
            this.terms = terms;
            this.pairedTerms = pairedTerms;
        }
    }

    private BinaryLog() {}

    /** For a positive f32, in plain f64 to 2^-50. */
    public static Node approximate(Node x) {
        LogArgument argument = LogArgument.ofNormal(x.convert(Type.F64), START);
        return approximate(argument.doubleExponent(), argument.mantissa().sub(1));
    }

    public static Node approximate(Node e, Node f) {
        Node s = f.div(f.add(2));
        return s.fma(Polynomials.evenAndOdd(s.mul(s), LogConstants.BINARY_SERIES), e);
    }

    public static DoubleDouble of(LogArgument argument, Depth depth) {
        Node f = argument.mantissa().sub(1);
        return of(argument.doubleExponent(), DoubleDouble.of(f), DoubleDouble.orderedSum(f.like(2), f), depth);
    }

    public static DoubleDouble of(Node e, DoubleDouble f, DoubleDouble twoPlusF, Depth depth) {
        DoubleDouble s = f.div(twoPlusF);
        return s.mul(s.mul(s).polynomial(LogConstants.BINARY_TAYLOR, depth.terms, depth.pairedTerms))
                .add(e);
    }
}
