package dev.halfulp.coefficients;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/**
 * Derives a table of polynomials in f32, for arguments from 0 on. The row of x is a field of the bits of x + offset, so rows
 * widen as x grows.
 *
 * <p>By Gal's method, each row's centre is a float at which the value and the slope are floats too, to a dozen more bits than
 * a float has. The first row's centre must be 0, so what a float leaves of the slope there is taken from every row's slope.
 */
final class PiecewiseGenerator {
    /** How many terms of a Taylor series stand for the function within a row. */
    static final int TERMS = 24;

    private static final int DEGREE = 6;

    /** The search for a centre stops at this relative error. */
    private static final double ENOUGH = 0x1p-37;

    private final DoubleFunction<double[]> taylor;
    private final double slopeExcess;

    private PiecewiseGenerator(DoubleFunction<double[]> taylor) {
        this.taylor = taylor;
        double slope = taylor.apply(0)[1];
        slopeExcess = slope - (float) slope;
    }

    /** Takes the function's Taylor series at any point, and the point past which it is not needed. */
    static void generate(
            ConstantsFile file,
            DoubleFunction<double[]> taylor,
            float offset,
            int rowsInBinade,
            int count,
            double reach) {
        var generator = new PiecewiseGenerator(taylor);
        int shift = 23 - Integer.numberOfTrailingZeros(rowsInBinade);
        int first = Float.floatToRawIntBits(offset) >> shift;
        var rows = new double[count][];
        for (int field = first; field < first + count; field++) {
            rows[field % count] = generator.row(
                    Float.intBitsToFloat(field << shift) - offset,
                    Math.min(reach, Float.intBitsToFloat((field + 1) << shift) - offset));
        }
        file.number("ROW_OFFSET", "What is added to x before its row is read from the bits.", offset);
        file.bits("ROW_SHIFT", "The lowest of those bits.", shift);
        file.number("SLOPE_EXCESS", "What is to be added to the slope of every row.", generator.slopeExcess);
        file.rows("PIECES", "For each row, a centre c and a polynomial of degree " + DEGREE + " in x - c.", rows);
    }

    private double[] row(double low, double high) {
        double centre = low == 0 ? 0 : centre(low, high);
        double[] series = taylor.apply(centre);
        double[] curvature = Arrays.copyOfRange(series, 2, TERMS);
        double[] higher = MinimaxFit.coarse(
                        h -> new BigDecimal(Series.value(curvature, h.doubleValue())),
                        h -> h * h / Series.value(series, h),
                        low - centre,
                        high - centre)
                .polynomial(DEGREE - 2, Precision.FLOAT);
        var row = new double[DEGREE + 2];
        row[0] = centre;
        row[1] = (float) series[0];
        row[2] = (float) (series[1] - slopeExcess);
        System.arraycopy(higher, 0, row, 3, higher.length);
        return row;
    }

    /** Searches outward from the middle. A centre away from it pays for the terms that the polynomial leaves out. */
    private double centre(double low, double high) {
        float middle = (float) ((low + high) / 2);
        double[] series = taylor.apply(middle);
        double[] derivative =
                IntStream.range(1, TERMS).mapToDouble(n -> n * series[n]).toArray();
        double best = middle;
        double least = Double.POSITIVE_INFINITY;
        for (int step = 0; least > ENOUGH * series[0]; step = step > 0 ? -step : 1 - step) {
            double shift = step * (double) Math.ulp(middle);
            double reach = (high - low) / 2 + Math.abs(shift);
            double omitted = Math.abs(series[DEGREE + 1]) * power(reach, DEGREE + 1) / 32;
            if (omitted > least || Math.abs(shift) > (high - low) / 4) {
                break;
            }
            double value = Series.value(series, shift);
            double error = omitted + Math.abs(value - (float) value);
            if (error < least && middle + shift == (float) (middle + shift)) {
                double slope = Series.value(derivative, shift) - slopeExcess;
                error += reach * Math.abs(slope - (float) slope);
                if (error < least) {
                    least = error;
                    best = middle + shift;
                }
            }
        }
        return best;
    }

    private static double power(double x, int exponent) {
        return exponent == 0 ? 1 : x * power(x, exponent - 1);
    }
}
