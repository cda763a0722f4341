package dev.halfulp.internal.bench.accuracy;

import dev.halfulp.internal.conformance.Reference;
import java.util.Arrays;

/** What has been seen of one contender's errors. */
final class Errors {
    static final int BINADES = 256;

    /** The largest error for each exponent field of the first argument, or -1. */
    final double[] byBinade = new double[BINADES];

    long inputs;
    long misrounded;
    double largest = -1;
    float worstX;
    float worstY;

    Errors() {
        Arrays.fill(byBinade, -1);
    }

    void add(float x, float y, float result, float rounded, double value) {
        boolean isCorrect = Float.floatToIntBits(result) == Float.floatToIntBits(rounded);
        // The value is only a double, which may lie just across a midpoint from the true one.
        double error = Math.min(Reference.ulps(result, rounded, value), isCorrect ? 0.5 : Double.POSITIVE_INFINITY);
        inputs++;
        misrounded += isCorrect ? 0 : 1;
        int binade = Math.getExponent(x) + Float.MAX_EXPONENT;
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

    private void noteWorst(double error, float x, float y) {
        if (error > largest) {
            largest = error;
            worstX = x;
            worstY = y;
        }
    }
}
