package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.support.PowerOfTwo;
import dev.halfulp.internal.math.tables.ExpConstants;
import dev.halfulp.internal.math.tables.LogConstants;
import java.util.Arrays;
import java.util.Optional;

/**
 * 2^x. It is exact at the integers, and -Inf gives 0. The exact forms are an {@link ExactExp} in f32 and a {@link DoubleExp} in f64,
 * and the fast one in f32 is a polynomial.
 */
public final class Exp2 implements Forms {
    @Override
    public Node exact(Node x, Node y) {
        return ExactExp.binary(x);
    }

    @Override
    public Optional<Node> fast(Node x) {
        NearestInteger k = NearestInteger.of(x, 1);
        Node f = Exp.notTiny(x).sub(k.value());
        double[] series = ExpConstants.FAST_EXP2;
        Node square = f.mul(f);
        Node small = square.fma(
                Polynomials.inPairs(f, square, Arrays.copyOfRange(series, 1, series.length)), f.mul(series[0]));
        return Optional.of(Exp.scaled(x, 125, k, f.fma(LogConstants.LN2, small)));
    }

    @Override
    public Optional<ExactDouble> exactInDouble() {
        return Optional.of(new DoubleExp(true));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return PowerOfTwo.of(DoubleDouble.of(x), PowerOfTwo.Depth.PRECISE).toDoubleDouble();
    }
}
