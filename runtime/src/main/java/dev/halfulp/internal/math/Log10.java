package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;

/** The logarithm to base 10: an {@link ExactLog} in f32 and a {@link BinaryLog} times log10(2) in f64, with the special values of {@link LogArgument}. */
final class Log10 implements Forms {
    private static final DoubleDouble FACTOR = DoubleDouble.constant(LogConstants.LOG10_2, 0);

    @Override
    public Node exact(Node x, Node y) {
        return new ExactLog(
                        "log10",
                        LogConstants.DECIMAL_SLOPE,
                        LogConstants.DECIMAL_OF_TWO,
                        LogConstants.DECIMAL_ROWS,
                        LogConstants.DECIMAL_CURVATURE)
                .of(x);
    }

    @Override
    public Node inDouble(Node x, Node y) {
        var argument = new LogArgument(x, BinaryLog.START);
        return argument.withSpecialValues(
                BinaryLog.of(argument, BinaryLog.Depth.DOUBLE).mul(FACTOR).rounded());
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return BinaryLog.of(LogArgument.ofNormal(x, BinaryLog.START), BinaryLog.Depth.PRECISE)
                .mul(FACTOR);
    }
}
