package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.BinaryLog;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.LogArgument;
import dev.halfulp.internal.math.support.PowerOfTwo;

/**
 * x^y, as the {@link PowerOfTwo} of y times the {@link BinaryLog} of |x|, with the special values of C99. In f32 it is tested,
 * not proven: the precise form is good to 2^-93, and no known inexact result comes within 2^-88 of a midpoint.
 */
public final class Pow implements Forms {
    private static final double F32_REACH = 160;

    /** A result this close to an f64 is taken to be it, so that an exact midpoint rounds to even. */
    private static final double EXACT = 0x1p-90;

    @Override
    public Node exact(Node x, Node y) {
        Node t = BinaryLog.approximate(x.abs()).mul(y.convert(Type.F64));
        Node rounded = round(PowerOfTwo.approximate(t, 1, 0), x, y);
        return withSpecialValues(
                x, y, Floats.saturated(t.convert(Type.F32), F32_REACH, 0, Double.POSITIVE_INFINITY, rounded));
    }

    @Override
    public Node inDouble(Node x, Node y) {
        // Any larger y gives the same 0, 1 or infinity, and might overflow the product.
        DoubleDouble t = BinaryLog.of(new LogArgument(x.abs(), BinaryLog.START), BinaryLog.Depth.PRECISE)
                .mul(Floats.clamp(y, -0x1p70, 0x1p70));
        return withSpecialValues(x, y, PowerOfTwo.of(t, PowerOfTwo.Depth.DOUBLE).toDouble());
    }

    /** Of |x|. */
    @Override
    public DoubleDouble precise(Node x, Node y) {
        DoubleDouble t = BinaryLog.of(LogArgument.ofNormal(x.abs(), BinaryLog.START), BinaryLog.Depth.UTMOST)
                .mul(y);
        DoubleDouble power = PowerOfTwo.of(t, PowerOfTwo.Depth.UTMOST).toDoubleDouble();
        return new DoubleDouble(
                power.high(), power.low().abs().isLess(power.high().mul(EXACT)).select(x.like(0), power.low()));
    }

    private static Node withSpecialValues(Node x, Node y, Node ofMagnitude) {
        Node size = x.abs();
        Node zero = x.like(0);
        Node infinity = x.like(Double.POSITIVE_INFINITY);
        Node limit = size.isLess(1).select(y.neg(), y).isGreater(0).select(infinity, zero);
        Node atLimit = x.isEqual(0).or(Floats.isNotFinite(x)).or(Floats.isNotFinite(y));
        Node magnitude = size.isEqual(1).select(x.like(1), atLimit.select(limit, ofMagnitude));
        Node fraction = fraction(y.abs());
        Node odd = fraction.isEqual(0).and(fraction(y.abs().mul(0.5)).differs(zero));
        Node undefined = x.isLess(0)
                .and(size.isLess(infinity))
                .and(fraction.differs(zero))
                .or(x.isNaN())
                .or(y.isNaN());
        Node signed = undefined.select(
                x.like(Double.NaN).bits(),
                odd.select(Floats.withSignOf(magnitude, x), magnitude).bits());
        Node special =
                y.isEqual(0).or(x.isEqual(1)).select(x.like(1).bits(), signed).bitcast(x.type());
        return LogArgument.isNotPositiveAndFinite(x)
                .or(Floats.isNotFinite(y))
                .rare(Node.Rarity.SPECIAL_INPUT, special, ofMagnitude);
    }

    /** How far a magnitude is from an integer. */
    private static Node fraction(Node size) {
        double whole = Math.scalb(1.0, Floats.fractionBits(size));
        return size.isLess(whole).select(size.add(whole).sub(whole).sub(size), size.like(0));
    }
}
