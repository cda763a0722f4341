package dev.halfulp.internal.bench.accuracy;

import dev.halfulp.DType;
import java.util.Arrays;

/** What has been seen of one contender's errors. */
final class Errors {

    /** The largest error for each exponent field of the first argument, or -1. */
    final double[] byBinade;

    /** The exponent field of 1. */
    final int bias;

    long inputs;
    long misrounded;
    double largest = -1;
    double worstX;
    double worstY;

    Errors(DType dtype) {
        bias = dtype == DType.F64 ? Double.MAX_EXPONENT : Float.MAX_EXPONENT;
        byBinade = new double[2 * bias + 2];
        Arrays.fill(byBinade, -1);
    }

    void add(double x, double y, boolean isCorrect, double ulps) {
        // The true value is known only to some digits, which may lie just across a midpoint from it.
        double error = isCorrect ? Math.min(ulps, 0.5) : ulps;
        inputs++;
        misrounded += isCorrect ? 0 : 1;
        int binade = Math.clamp(Math.getExponent(x) + bias, 0, byBinade.length - 1);
        if (error > byBinade[binade]) {
            byBinade[binade] = error;
            noteWorst(error, x, y);
        }
    }

    void addAll(Errors other) {
        inputs += other.inputs;
        misrounded += other.misrounded;
        Arrays.setAll(byBinade, binade -> Math.max(byBinade[binade], other.byBinade[binade]));
        noteWorst(other.largest, other.worstX, other.worstY);
    }

    private void noteWorst(double error, double x, double y) {
        if (error > largest) {
            largest = error;
            worstX = x;
            worstY = y;
        }
    }
}
