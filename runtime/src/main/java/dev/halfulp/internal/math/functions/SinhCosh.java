package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.FineExp;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.PowerOfTwo;
import dev.halfulp.internal.math.tables.ExpConstants;

/**
 * The hyperbolic sine, which is the odd one, or cosine. The infinities give infinities, and the sine's zeros keep their sign.
 *
 * <p>In f32 it is half the sum or the difference of two {@link FineExp}s. Otherwise, with E = e^|x| - 1 from a
 * {@link PowerOfTwo}, the sine is (E + E / (E + 1)) / 2 and the cosine 1 + E^2 / (E + 1) / 2, in which nothing cancels.
 */
public record SinhCosh(boolean odd) implements Forms {
    /** Up to this, the f32 result is that of the series' first term. */
    private static final double FLAT = 0x1p-13;

    private static final double F32_OVERFLOW = 90;

    /** Past this, e^-|x| does not count in f64. */
    private static final double ONE_SIDED = 40;

    /** The error in f32 is this share of the larger power's small terms, and of a part of the value. */
    private static final double TAIL_ERROR = 0x1.4p-21;

    private static final double PART_OF_VALUE = 0x1p-19;

    @Override
    public Node exact(Node x, Node y) {
        Node size = Floats.sizeAtLeast(x, FLAT);
        FineExp rising = FineExp.of(size);
        FineExp falling = odd ? FineExp.of(size.neg()).negated() : FineExp.of(size.neg());
        DoubleDouble twice = rising.plus(falling.plus(DoubleDouble.orderedSum(rising.t(), falling.t())));
        Node scale = rising.t().fma(rising.rest().abs(), twice.high().mul(PART_OF_VALUE));

        Node e = PowerOfTwo.approximate(size.convert(Type.F64), ExpConstants.LOG2_E[0], -1);
        Node approximation =
                (odd ? e : e.add(2)).sub((odd ? e.neg() : e).div(e.add(1))).mul(0.5);
        return Bracket.of(twice.high(), twice.low(), scale, TAIL_ERROR)
                .orElse(
                        value -> odd ? signed(linearNearZero(value.mul(0.5), x), x) : value.mul(0.5),
                        Floats.isBeyond(x, FineExp.REACH),
                        Floats.isBeyond(x, F32_OVERFLOW),
                        Floats.unlessNaN(x, signed(x.like(Double.POSITIVE_INFINITY), x)),
                        signed(round(approximation, size, size), x));
    }

    private static Node linearNearZero(Node result, Node x) {
        return Floats.isBeyond(x, FLAT).select(result, x);
    }

    private Node signed(Node magnitude, Node x) {
        return odd ? Floats.withSignOf(magnitude, x) : magnitude;
    }

    @Override
    public Node inDouble(Node x, Node y) {
        PowerOfTwo power = PowerOfTwo.natural(x.abs(), PowerOfTwo.Depth.DOUBLE);
        Node moderate =
                x.abs().isLess(Expm1.TINY).select(odd ? x : x.like(1), of(power).rounded());
        Node large = power.k().scale(power.significand().rounded().mul(0.5));
        return Floats.unlessNaN(x, signed(x.abs().isLess(ONE_SIDED).select(moderate, large), x));
    }

    /** Of |x|. */
    @Override
    public DoubleDouble precise(Node x, Node y) {
        return of(PowerOfTwo.natural(x.abs(), PowerOfTwo.Depth.PRECISE));
    }

    private DoubleDouble of(PowerOfTwo power) {
        DoubleDouble e = power.minusOne();
        DoubleDouble ratio = e.div(e.add(1));
        DoubleDouble twice = odd ? e.add(ratio) : e.mul(ratio).add(2);
        return twice.scale(e.high().like(0.5));
    }
}
