package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.NearestInteger;
import dev.halfulp.internal.math.support.PowerOfTwo;
import java.util.Optional;

/**
 * e^x. -Inf gives 0. The exact forms are an {@link ExactExp} in f32 and a {@link DoubleExp} in f64, and the fast one in f32 is a
 * {@link FastExp}.
 */
public final class Exp implements Forms {
    /** What {@link #notTiny} adds. */
    static final double NUDGE = 0x1p-60;

    @Override
    public Node exact(Node x, Node y) {
        return ExactExp.natural(x);
    }

    @Override
    public Optional<Node> fast(Node x) {
        FastExp power = FastExp.of(notTiny(x));
        return Optional.of(scaled(x, 87, power.k(), power.excess()));
    }

    /**
     * An f32 exponent with the same rounded power, whose square is not subnormal. Adding a subnormal is quick everywhere, but
     * multiplying by one is many times slower on some processors.
     */
    static Node notTiny(Node x) {
        return x.add(NUDGE);
    }

    /** 2^k * (1 + excess) in f32, for an argument that within some reach gives a normal number. */
    static Node scaled(Node x, double reach, NearestInteger k, Node excess) {
        Node saturated = Floats.limit(x, 0, Double.POSITIVE_INFINITY);
        Node extreme = Floats.isBeyond(x, 1.5 * reach).select(saturated, k.scale(excess.add(1)));
        Node power = k.power();
        return Floats.isBeyond(x, reach).rare(Node.Rarity.SPECIAL_INPUT, extreme, excess.fma(power, power));
    }

    @Override
    public Optional<ExactDouble> exactInDouble() {
        return Optional.of(new DoubleExp(false));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        return PowerOfTwo.natural(x, PowerOfTwo.Depth.PRECISE).toDoubleDouble();
    }
}
