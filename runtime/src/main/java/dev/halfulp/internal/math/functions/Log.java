package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.DoubleDouble;
import java.util.Optional;

/** The natural logarithm: {@link ExactLog} and {@link FastLog} in f32, and {@link DoubleLog} and {@link FastDoubleLog} in f64. */
public final class Log implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        return ExactLog.natural().of(x);
    }

    @Override
    public Optional<Node> fast(Node x) {
        return Optional.of(FastLog.of(x));
    }

    @Override
    public Optional<ExactDouble> exactInDouble() {
        return Optional.of(new DoubleLog(1, 0, 0));
    }

    @Override
    public Optional<Node> fastInDouble(Node x) {
        return Optional.of(FastDoubleLog.of(x));
    }

    /** Only halves need it, and for them f64 is ample. */
    @Override
    public DoubleDouble precise(Node x, Node y) {
        return DoubleDouble.of(FastDoubleLog.of(x));
    }
}
