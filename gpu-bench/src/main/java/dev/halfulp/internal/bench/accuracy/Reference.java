package dev.halfulp.internal.bench.accuracy;

import ch.obermuhlner.math.big.BigDecimalMath;
import dev.halfulp.internal.math.MathFunction;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;

/**
 * A function's true value, as well as is needed to round it to f32: in double precision, and in 120 digits wherever that
 * lies near the midpoint of two floats. A function of one argument ignores the second.
 */
record Reference(DoubleBinaryOperator inDouble, BinaryOperator<BigDecimal> inDigits) {
    private static final MathContext DIGITS = new MathContext(120);

    /** A double is trusted if it is this many of its own ulps from a midpoint. */
    private static final double MARGIN = 64;

    /** No f32 argument brings an inexact result this close to a midpoint, relatively. */
    private static final BigDecimal TIE = new BigDecimal("1e-110");

    static Reference of(MathFunction function) {
        return switch (function) {
            case LOG -> new Reference((x, _) -> Math.log(x), (x, _) -> BigDecimalMath.log(x, DIGITS));
        };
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
