package dev.halfulp.internal.conformance;

import java.math.BigDecimal;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * A function's true value, as well as is needed to round it to f32: in double precision, and in 120 digits wherever that
 * lies near the midpoint of two floats. A function of one argument ignores the second.
 */
public record Reference(DoubleBinaryOperator inDouble, BinaryOperator<BigDecimal> inDigits) {
    /** A double is trusted if it is this many of its own ulps from a midpoint. */
    private static final double MARGIN = 64;

    /** No f32 argument brings an inexact result this close to a midpoint, relatively. */
    private static final BigDecimal TIE = new BigDecimal("1e-110");

    static Reference of(DoubleUnaryOperator inDouble, UnaryOperator<BigDecimal> inDigits) {
        return new Reference((x, _) -> inDouble.applyAsDouble(x), (x, _) -> inDigits.apply(x));
    }

    /** Of a function whose double is its true value. */
    static Reference exact(DoubleBinaryOperator function) {
        return new Reference(
                function, (x, y) -> new BigDecimal(function.applyAsDouble(x.doubleValue(), y.doubleValue())));
    }

    /** Whether a result in double precision is too near a midpoint to say how the true one rounds. */
    public static boolean isInDoubt(double value) {
        return Double.isFinite(value)
                && (float) (value - MARGIN * Math.ulp(value)) != (float) (value + MARGIN * Math.ulp(value));
    }

    /** The correctly rounded result, given the one in double precision. */
    public float round(double value, float x, float y) {
        if (!isInDoubt(value)) {
            return (float) value;
        }
        float below = (float) (value - MARGIN * Math.ulp(value));
        float above = (float) (value + MARGIN * Math.ulp(value));
        double midpoint = (unbounded(below) + unbounded(above)) / 2;
        BigDecimal exact = inDigits.apply(new BigDecimal(x), new BigDecimal(y));
        BigDecimal excess = exact.subtract(new BigDecimal(midpoint));
        if (excess.abs().compareTo(exact.abs().multiply(TIE)) < 0) {
            return (float) midpoint;
        }
        return excess.signum() > 0 ? above : below;
    }

    /** The error of a result in units in the last place of the true value. A wrong NaN or infinity is infinitely wrong. */
    public static double ulps(float result, float rounded, double value) {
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
