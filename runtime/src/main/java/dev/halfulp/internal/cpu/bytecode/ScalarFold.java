package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.ir.Summation;
import java.util.Arrays;

/** The fold of one block in plain Java, for cold work. It takes the bits of the terms, and any factors for them. */
final class ScalarFold {
    private final float[] floatLanes = new float[Summation.LANES];
    private final double[] doubleLanes = new double[Summation.LANES];

    long of(int[] terms, int[] factors, int count, boolean floats) {
        if (!floats) {
            int largest = terms[0];
            for (int i = 1; i < count; i++) {
                largest = Math.max(largest, terms[i]);
            }
            return largest;
        }
        float[] lanes = floatLanes;
        Arrays.fill(lanes, 0);
        for (int i = 0; i < count; i++) {
            float term = Float.intBitsToFloat(terms[i]);
            int lane = i % Summation.LANES;
            lanes[lane] = factors == null
                    ? lanes[lane] + term
                    : Math.fma(term, Float.intBitsToFloat(factors[i]), lanes[lane]);
        }
        for (int half = Summation.LANES / 2; half > 0; half /= 2) {
            for (int lane = 0; lane < half; lane++) {
                lanes[lane] += lanes[lane + half];
            }
        }
        return Float.floatToRawIntBits(lanes[0]);
    }

    long of(long[] terms, long[] factors, int count, boolean floats) {
        if (!floats) {
            long largest = terms[0];
            for (int i = 1; i < count; i++) {
                largest = Math.max(largest, terms[i]);
            }
            return largest;
        }
        double[] lanes = doubleLanes;
        Arrays.fill(lanes, 0);
        for (int i = 0; i < count; i++) {
            double term = Double.longBitsToDouble(terms[i]);
            int lane = i % Summation.LANES;
            lanes[lane] = factors == null
                    ? lanes[lane] + term
                    : Math.fma(term, Double.longBitsToDouble(factors[i]), lanes[lane]);
        }
        for (int half = Summation.LANES / 2; half > 0; half /= 2) {
            for (int lane = 0; lane < half; lane++) {
                lanes[lane] += lanes[lane + half];
            }
        }
        return Double.doubleToRawLongBits(lanes[0]);
    }
}
