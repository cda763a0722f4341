package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.tables.LogConstants;

/**
 * The natural logarithm in f64, under 1 ulp.
 *
 * <p>With x = 2^e * (1 + f) and s = f / (2 + f), log(1 + f) = 2 atanh(s), whose series has odd powers only. Since 2s = f
 * - f^2/2 + s * f^2/2, the exact f leads and the rounded s enters only small terms. {@link LogArgument} has the special
 * values.
 */
final class FastDoubleLog {
    private FastDoubleLog() {}

    static Node of(Node x) {
        var argument = new LogArgument(x, Double.doubleToRawLongBits(Math.sqrt(0.5)));
        Node e = argument.doubleExponent();
        Node f = argument.mantissa().sub(1);
        Node s = f.div(f.add(2));
        Node square = s.mul(s);
        Node minusHalfF = f.mul(-0.5);
        Node higher = square.mul(Polynomials.horner(square, LogConstants.DOUBLE_SERIES))
                .sub(minusHalfF.mul(f));
        Node tail = minusHalfF.fma(f, s.fma(higher, e.mul(LogConstants.DOUBLE_LN2_TRAILING)));

        // The leading part is zero or larger than f, so the head's rounding error is exact and can join the tail.
        Node leading = e.mul(LogConstants.DOUBLE_LN2_LEADING);
        Node head = leading.add(f);
        return argument.withSpecialValues(head.add(leading.sub(head).add(f).add(tail)));
    }
}
