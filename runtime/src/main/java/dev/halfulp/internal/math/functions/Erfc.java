package dev.halfulp.internal.math.functions;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.support.Bracket;
import dev.halfulp.internal.math.support.DoubleDouble;
import dev.halfulp.internal.math.support.FineExp;
import dev.halfulp.internal.math.support.Floats;
import dev.halfulp.internal.math.support.Piecewise;
import dev.halfulp.internal.math.support.Polynomials;
import dev.halfulp.internal.math.support.PowerOfTwo;
import dev.halfulp.internal.math.support.Tables;
import dev.halfulp.internal.math.tables.ErfcConstants;
import dev.halfulp.internal.math.tables.ExpConstants;
import java.util.function.UnaryOperator;

/**
 * The complementary error function, 1 - erf(x). -Inf gives 2, and +Inf gives 0.
 *
 * <p>For a positive x it is e^(-x^2) times the smooth erfcx(x), and for a negative one it is 2 less the result for |x|. In f32
 * the factors are a {@link FineExp} and a {@link Piecewise}. Otherwise they are a {@link PowerOfTwo} and a polynomial in
 * (x - p) / (x + p), over x + p.
 */
public final class Erfc implements Forms {
    /** Up to this the f32 result is 1. */
    private static final double FLAT = 0x1p-30;

    /** Up to this the f32 result, and what is added to it, are normal numbers. */
    private static final double F32_REACH = 8;

    /** It stands for the error of the table and that of the exponential. */
    private static final double PART_OF_VALUE = 0x1p-10;

    @Override
    public Node exact(Node x, Node y) {
        var pieces = new Piecewise(
                Tables.ofRows("erfc", Type.F32, Piecewise.COLUMNS, ErfcConstants.PIECES),
                ErfcConstants.ROW_OFFSET,
                ErfcConstants.ROW_SHIFT,
                ErfcConstants.SLOPE_EXCESS);
        Node size = Floats.sizeAtLeast(x, FLAT);
        DoubleDouble gaussian =
                FineExp.of(DoubleDouble.product(size, size.neg())).value();
        Piecewise.Value scaled = pieces.at(size);
        // The sign and the 2 of a negative x join the product of the heads.
        Node sign = Floats.withSignOf(x.like(1), x);
        Node factor = scaled.head().mul(sign);
        DoubleDouble leading =
                DoubleDouble.fma(gaussian.high(), factor, x.like(1).sub(sign));
        Node whole = gaussian.rounded().mul(sign);
        Node tail = whole.fma(scaled.tail(), gaussian.low().fma(factor, leading.low()));
        return Bracket.of(leading.high(), tail, whole.mul(scaled.negatedScale(PART_OF_VALUE)), Piecewise.ERROR)
                .orElse(
                        UnaryOperator.identity(),
                        Floats.isBeyond(x, F32_REACH),
                        Floats.isBeyond(x, ErfcConstants.UNDERFLOW),
                        Floats.limit(x, 2, 0),
                        round(approximate(x.convert(Type.F64)), x, x));
    }

    private static Node approximate(Node x) {
        Node inverse = x.like(1).div(x.abs().add(ErfcConstants.POLE));
        Node scaled = inverse.mul(
                Polynomials.evenAndOdd(x.abs().sub(ErfcConstants.POLE).mul(inverse), ErfcConstants.SHORT));
        Node ofSize = scaled.mul(PowerOfTwo.approximate(x.mul(x), -ExpConstants.LOG2_E[0], 0));
        return x.isLess(0).select(x.like(2).sub(ofSize), ofSize);
    }

    @Override
    public Node inDouble(Node x, Node y) {
        PowerOfTwo gaussian = gaussian(x, PowerOfTwo.Depth.DOUBLE);
        DoubleDouble significand = gaussian.significand().mul(scaled(x.abs(), 7));
        // The result for a positive x is scaled last, since it may be subnormal.
        Node ofNegative =
                significand.scale(gaussian.k().scale(x.like(-1))).add(2).rounded();
        return Floats.saturated(
                x,
                ErfcConstants.F64_UNDERFLOW,
                2,
                0,
                x.isLess(0).select(ofNegative, gaussian.k().scale(significand.rounded())));
    }

    @Override
    public DoubleDouble precise(Node x, Node y) {
        Node sign = Floats.withSignOf(x.like(1), x);
        return gaussian(x, PowerOfTwo.Depth.PRECISE)
                .toDoubleDouble()
                .mul(scaled(x.abs(), 10))
                .scale(sign)
                .add(x.like(1).sub(sign));
    }

    private static PowerOfTwo gaussian(Node x, PowerOfTwo.Depth depth) {
        return PowerOfTwo.of(
                DoubleDouble.product(x, x.neg()).mul(DoubleDouble.constant(ExpConstants.LOG2_E, 0)), depth);
    }

    private static DoubleDouble scaled(Node size, int pairedTerms) {
        DoubleDouble sum = DoubleDouble.sum(size, size.like(ErfcConstants.POLE));
        DoubleDouble u = DoubleDouble.sum(size, size.like(-ErfcConstants.POLE)).div(sum);
        return u.anyPolynomial(ErfcConstants.LONG, pairedTerms).div(sum);
    }
}
