package dev.halfulp.internal.bench.accuracy;

import ch.obermuhlner.math.big.BigDecimalMath;
import dev.halfulp.internal.math.MathFunction;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * A function's true value, as well as is needed to round it to f32: in double precision, and in 120 digits wherever that
 * lies near the midpoint of two floats. A function of one argument ignores the second.
 */
public record Reference(DoubleBinaryOperator inDouble, BinaryOperator<BigDecimal> inDigits) {
    private static final MathContext DIGITS = new MathContext(120);

    /** A double is trusted if it is this many of its own ulps from a midpoint. */
    private static final double MARGIN = 64;

    /** No f32 argument brings an inexact result this close to a midpoint, relatively. */
    private static final BigDecimal TIE = new BigDecimal("1e-110");

    public static Reference of(MathFunction function) {
        return switch (function) {
            case LOG -> unary(Math::log, x -> BigDecimalMath.log(x, DIGITS));
            case LOG2 -> unary(x -> Math.log(x) / Math.log(2), x -> BigDecimalMath.log2(x, DIGITS));
            case LOG10 -> unary(Math::log10, x -> BigDecimalMath.log10(x, DIGITS));
            case LOG1P -> unary(Math::log1p, x -> BigDecimalMath.log(x.add(BigDecimal.ONE), DIGITS));
            case EXP -> unary(Math::exp, x -> BigDecimalMath.exp(x, DIGITS));
            case EXP2 -> unary(x -> Math.pow(2, x), x -> power(BigDecimal.TWO, x));
            case EXPM1 -> unary(Math::expm1, x -> BigDecimalMath.exp(x, DIGITS).subtract(BigDecimal.ONE));
            case SIN -> unary(Math::sin, x -> BigDecimalMath.sin(withinATurn(x), DIGITS));
            case COS -> unary(Math::cos, x -> BigDecimalMath.cos(withinATurn(x), DIGITS));
            case TANH -> unary(Math::tanh, x -> BigDecimalMath.tanh(x, DIGITS));
            case ERF -> unary(org.apache.commons.numbers.gamma.Erf::value, Reference::erf);
            case SIGMOID ->
                unary(
                        x -> 1 / (1 + Math.exp(-x)),
                        x -> BigDecimal.ONE.divide(
                                BigDecimalMath.exp(x.negate(), DIGITS).add(BigDecimal.ONE), DIGITS));
            // C gives 1 for these, and Java NaN.
            case POW ->
                new Reference(
                        (x, y) -> x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : Math.pow(x, y), Reference::power);
            case ATAN2 -> new Reference(Math::atan2, (y, x) -> BigDecimalMath.atan2(y, x, DIGITS));
        };
    }

    private static Reference unary(DoubleUnaryOperator inDouble, UnaryOperator<BigDecimal> inDigits) {
        return new Reference((x, _) -> inDouble.applyAsDouble(x), (x, _) -> inDigits.apply(x));
    }

    private static BigDecimal power(BigDecimal x, BigDecimal y) {
        BigDecimal magnitude =
                BigDecimalMath.exp(BigDecimalMath.log(x.abs(), DIGITS).multiply(y, DIGITS), DIGITS);
        return x.signum() < 0 && y.toBigInteger().testBit(0) ? magnitude.negate() : magnitude;
    }

    private static BigDecimal withinATurn(BigDecimal x) {
        return x.remainder(BigDecimalMath.pi(new MathContext(200)).multiply(BigDecimal.TWO));
    }

    private static BigDecimal erf(BigDecimal x) {
        BigDecimal sum = BigDecimal.ZERO;
        BigDecimal term = x;
        for (long n = 0; term.abs().compareTo(x.abs().multiply(TIE)) > 0; n++) {
            sum = sum.add(term.divide(BigDecimal.valueOf(2 * n + 1), DIGITS), DIGITS);
            term = term.multiply(x.pow(2)).divide(BigDecimal.valueOf(-n - 1), DIGITS);
        }
        return sum.multiply(BigDecimal.TWO).divide(BigDecimalMath.pi(DIGITS).sqrt(DIGITS), DIGITS);
    }

    /** The correctly rounded result, given the one in double precision. */
    float round(double value, float x, float y) {
        float below = (float) (value - MARGIN * Math.ulp(value));
        float above = (float) (value + MARGIN * Math.ulp(value));
        if (below == above || !Double.isFinite(value)) {
            return (float) value;
        }
        double midpoint = (unbounded(below) + unbounded(above)) / 2;
        BigDecimal exact = inDigits.apply(new BigDecimal(x), new BigDecimal(y));
        BigDecimal excess = exact.subtract(new BigDecimal(midpoint));
        if (excess.abs().compareTo(exact.abs().multiply(TIE)) < 0) {
            return (float) midpoint;
        }
        return excess.signum() > 0 ? above : below;
    }

    /** The error of a result in units in the last place of the true value. A wrong NaN or infinity is infinitely wrong. */
    static double ulps(float result, float rounded, double value) {
        if (!Float.isFinite(rounded) || Float.isNaN(result)) {
            return Float.compare(result, rounded) == 0 ? 0 : Double.POSITIVE_INFINITY;
        }
        int exponent = Math.max(Math.getExponent(value), Float.MIN_EXPONENT);
        return Math.abs(result - value) * Double.longBitsToDouble((long) (Double.MAX_EXPONENT + 23 - exponent) << 52);
    }

    /** Overflow rounds as if the infinity were the next power of two. */
    private static double unbounded(float value) {
        return Float.isInfinite(value) ? Math.copySign(0x1p128, value) : value;
    }
}
