package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.tables.LogConstants;

/**
 * The natural logarithm in f32, under 1 ulp for all 2^32 inputs.
 *
 * <p>With x = 2^e * (1 + f) and |f| at most 1/3, log(x) = e * ln(2) + f + f^2 * series(f). There is no table and no
 * rounding test. {@link LogArgument} has the special values.
 */
final class FastLog {
    private FastLog() {}

    static Node of(Node x) {
        var argument = new LogArgument(x, Float.floatToRawIntBits(2f / 3));
        Node f = argument.mantissa().sub(1);
        Node square = f.mul(f);
        Node logM = square.fma(Polynomials.inPairs(f, square, LogConstants.FAST_SERIES), f);
        return argument.withSpecialValues(argument.scaledExponent().fma(0x1p-23 * LogConstants.LN2, logM));
    }
}
