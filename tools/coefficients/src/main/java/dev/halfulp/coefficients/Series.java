package dev.halfulp.coefficients;

import java.math.BigDecimal;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Power series. */
final class Series {
    private Series() {}

    /** The first coefficients, from that of degree 0. */
    static BigDecimal[] of(int count, IntFunction<BigDecimal> coefficient) {
        return IntStream.range(0, count).mapToObj(coefficient).toArray(BigDecimal[]::new);
    }

    /** (-1)^n over a divisor. */
    static BigDecimal alternating(int n, BigDecimal divisor) {
        return BigDecimal.valueOf(n % 2 == 0 ? 1 : -1).divide(divisor, Precision.WORKING);
    }

    static double value(double[] coefficients, double x) {
        double sum = 0;
        for (int n = coefficients.length - 1; n >= 0; n--) {
            sum = sum * x + coefficients[n];
        }
        return sum;
    }

    static BigDecimal value(BigDecimal[] coefficients, BigDecimal x) {
        BigDecimal sum = BigDecimal.ZERO;
        for (int n = coefficients.length - 1; n >= 0; n--) {
            sum = sum.multiply(x).add(coefficients[n], Precision.WORKING);
        }
        return sum;
    }
}
