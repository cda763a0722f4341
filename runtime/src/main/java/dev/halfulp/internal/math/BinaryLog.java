package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;

/**
 * What {@link Log1p}, {@link Pow} and the wide forms of {@link Log2} and {@link Log10} share: with x = 2^e * (1 + f) and s = f / (2 + f), log2(x) is e plus 2 atanh(s) /
 * ln(2), whose series has odd powers only.
 */
final class BinaryLog {
    /** The bits of the least mantissa, with which |s| is at most 0.172. */
    static final long START = Double.doubleToRawLongBits(Math.sqrt(0.5));

    /** How many terms of the series are taken, and how many of them are wide. */
    enum Depth {
        /** To 2^-58. */
        DOUBLE(11, 1),
        /** To 2^-69, which a power in f64 needs too. */
        PRECISE(13, 3),
        /** To 2^-100. */
        UTMOST(19, 10);

        final int terms;
        final int wideTerms;

        Depth(int terms, int wideTerms) {
            this.terms = terms;
            this.wideTerms = wideTerms;
        }
    }

    private BinaryLog() {}

    /** For a positive f32, in plain f64 to 2^-50. */
    static Node approximate(Node x) {
        LogArgument argument = LogArgument.ofNormal(x.convert(Type.F64), START);
        return approximate(argument.wideExponent(), argument.mantissa().sub(1));
    }

    static Node approximate(Node e, Node f) {
        Node s = f.div(f.add(2));
        return s.fma(Polynomials.evenAndOdd(s.mul(s), LogConstants.BINARY_SERIES), e);
    }

    static Wide of(LogArgument argument, Depth depth) {
        Node f = argument.mantissa().sub(1);
        return of(argument.wideExponent(), Wide.of(f), Wide.orderedSum(f.like(2), f), depth);
    }

    static Wide of(Node e, Wide f, Wide twoPlusF, Depth depth) {
        Wide s = f.div(twoPlusF);
        return s.mul(s.mul(s).polynomial(LogConstants.BINARY_TAYLOR, depth.terms, depth.wideTerms))
                .add(e);
    }
}
