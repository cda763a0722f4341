package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.BinaryLog;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.tables.DoubleLogConstants;
import dev.halfulp.internal.math.tables.ExpConstants;
import dev.halfulp.internal.math.tables.LogConstants;
import java.util.Optional;

/**
 * The logarithm to base 2, with the special values of {@link LogArgument}. It is exact at the powers of two. The exact forms are an
 * {@link ExactLog} in f32 and a {@link DoubleLog} in f64, and the fast one in f32 is e plus a polynomial.
 */
public final class Log2 implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        return new ExactLog(
                        "log2",
                        LogConstants.BINARY_SLOPE,
                        LogConstants.BINARY_OF_TWO,
                        LogConstants.BINARY_ROWS,
                        LogConstants.BINARY_CURVATURE)
                .of(x);
    }

    @Override
    public Optional<Node> fast(Node x) {
        var argument = new LogArgument(x, Float.floatToRawIntBits((float) Math.sqrt(0.5)));
        Node f = argument.mantissa().sub(1);
        Node ofMantissa =
                f.fma(ExpConstants.LOG2_E[0], f.mul(Polynomials.inPairs(f, f.mul(f), LogConstants.FAST_BINARY_SERIES)));
        return Optional.of(argument.withSpecialValues(argument.scaledExponent().fma(0x1p-23, ofMantissa)));
    }

    @Override
    public Optional<ExactDouble> exactInDouble() {
        return Optional.of(new DoubleLog(DoubleLogConstants.BINARY));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return BinaryLog.of(LogArgument.ofNormal(x, BinaryLog.START), BinaryLog.Depth.PRECISE);
    }
}
