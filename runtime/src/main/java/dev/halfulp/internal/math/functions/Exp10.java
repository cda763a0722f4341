package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.PowerOfTwo;
import dev.halfulp.internal.math.tables.ExpConstants;

/** 10^x: an {@link ExactExp} in f32, and the {@link PowerOfTwo} of x log2(10) in f64. -Inf gives 0. */
public final class Exp10 implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        return ExactExp.decimal(x);
    }

    @Override
    public Node inDouble(Node x, Node y) {
        return Floats.unlessNaN(x, of(x, PowerOfTwo.Depth.DOUBLE).toDouble());
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return of(x, PowerOfTwo.Depth.PRECISE).toDoubleDouble();
    }

    private static PowerOfTwo of(Node x, PowerOfTwo.Depth depth) {
        return PowerOfTwo.of(DoubleDouble.constant(ExpConstants.LOG2_10, 0).mul(Floats.clamp(x, -400, 400)), depth);
    }
}
