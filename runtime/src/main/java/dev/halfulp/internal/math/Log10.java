package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;

/** The logarithm to base 10: a {@link BinaryLog} times log10(2), with the special values of {@link LogArgument}. */
final class Log10 implements Forms {
    private static final Wide FACTOR = Wide.constant(LogConstants.LOG10_2, 0);

    @Override
    public Node exact(Node x, Node y) {
        return LogArgument.withSpecialValues(x, round(BinaryLog.approximate(x).mul(FACTOR.high()), x, x));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        var argument = new LogArgument(x, BinaryLog.START);
        return argument.withSpecialValues(
                BinaryLog.of(argument, BinaryLog.Depth.DOUBLE).mul(FACTOR).rounded());
    }

    @Override
    public Wide precise(Node x, Node y) {
        return BinaryLog.of(LogArgument.ofNormal(x, BinaryLog.START), BinaryLog.Depth.PRECISE)
                .mul(FACTOR);
    }
}
