package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.BinaryLog;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.tables.DoubleLogConstants;
import dev.halfulp.internal.math.tables.LogConstants;
import java.util.Optional;

/**
 * The logarithm to base 10, with the special values of {@link LogArgument}. The exact forms are an {@link ExactLog} in f32 and a
 * {@link DoubleLog} in f64.
 */
public final class Log10 implements Forms {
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
    public Optional<ExactDouble> exactInDouble() {
        return Optional.of(new DoubleLog(DoubleLogConstants.DECIMAL));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return BinaryLog.of(LogArgument.ofNormal(x, BinaryLog.START), BinaryLog.Depth.PRECISE)
                .mul(FACTOR);
    }
}
