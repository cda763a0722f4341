package dev.halfulp.internal.prefilter;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.internal.spi.Codes;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Rounds rows to the bytes and terms of {@link Codes}, as the derivation beside {@link CodedQuery} needs them. The JIT vectorises
 * only simple loops, and neither a sum of floats nor the reading of their bits. So each step is a loop of its own, sums are of
 * integers where they can be, and bits are read by copying a whole array. Not thread-safe.
 */
public final class RowCoder {
    /** Elements are first rounded to 2^-7 of a step. The bits that are then dropped measure the error, in integers. */
    private static final int FINE_BITS = 7;

    private static final int FINE = 1 << FINE_BITS;

    /** What the first rounding can be off by, in its own units: a half, and two roundings in f32 of at most 2^14. */
    private static final double FINE_ERROR = 0.51;

    /** Adding this leaves the nearest integer in a float's low bits. */
    private static final float ROUNDER = 0x1.8p23f;

    private static final int ROUNDER_BITS = Float.floatToRawIntBits(ROUNDER);

    private final float[] centre;
    private final boolean distances;
    private final float[] y;
    private final int[] integers;
    private final double[] terms;
    private final double[] upperTerms;

    public RowCoder(float[] centre, boolean distances) {
        this.centre = centre;
        this.distances = distances;
        y = new float[centre.length];
        integers = new int[centre.length];
        terms = new double[centre.length];
        upperTerms = new double[centre.length / 2];
    }

    /**
     * The median of each column of a sample of rows. Unlike the mean, it is not moved by a few huge rows. Any centre is correct.
     *
     * @param scales one for each row, or null
     */
    public static float[] centreOf(float[] rows, double[] scales, int stride) {
        var centre = new float[stride];
        var column = new float[rows.length / stride];
        for (int i = 0; i < stride; i++) {
            for (int row = 0; row < column.length; row++) {
                column[row] = (float) (rows[row * stride + i] * (scales == null ? 1 : scales[row]));
            }
            Arrays.sort(column);
            centre[i] = Math.clamp(column[column.length / 2], -CodedQuery.LARGEST, CodedQuery.LARGEST);
        }
        return centre;
    }

    /**
     * Codes one of some rows, to the same place among some panels.
     *
     * @param scale what its scores are multiplied by, which is 1 for distances
     */
    public void code(float[] rows, int row, double scale, int[] panels) {
        int column = row / Codes.PANEL * Codes.panelWords(y.length) + row % Codes.PANEL;
        System.arraycopy(rows, row * y.length, y, 0, y.length);
        if (scale != 1) {
            multiply(y, scale);
        }
        subtract(y, centre);
        float largest = largestMagnitude(bitsOf(y));
        if (largest > CodedQuery.LARGEST
                || scale > CodedQuery.LARGEST
                || (scale != 0 && scale < 1 / CodedQuery.LARGEST)) {
            Arrays.fill(integers, 0);
            store(panels, column, 0, 0, Float.POSITIVE_INFINITY, 0);
            return;
        }
        float step = Math.max(largest / Codes.LEVELS, CodedQuery.LEAST_STEP);
        double offset = distances ? -dot(y, y) : dot(y, centre);
        roundFinely(y, FINE / step);
        double error = (Math.sqrt(dropFineBits(bitsOf(y))) + FINE_ERROR * Math.sqrt(y.length)) / FINE;
        double length = Math.sqrt(sumOfSquares(integers));
        store(panels, column, step, (float) offset, Math.nextUp((float) (error * step)), Math.nextUp((float)
                (length * step)));
    }

    private void store(int[] panels, int column, float step, float offset, float error, float length) {
        panels[column + Codes.STEP * Codes.PANEL] = Float.floatToRawIntBits(step);
        panels[column + Codes.OFFSET * Codes.PANEL] = Float.floatToRawIntBits(offset);
        panels[column + Codes.ERROR * Codes.PANEL] = Float.floatToRawIntBits(error);
        panels[column + Codes.LENGTH * Codes.PANEL] = Float.floatToRawIntBits(length);
        int[] x = integers;
        int at = column + Codes.TERMS * Codes.PANEL;
        for (int i = 0; i < x.length; i += 4, at += Codes.PANEL) {
            // With the bias no byte is negative, so the sum has no borrows.
            panels[at] = x[i] + (x[i + 1] << 8) + (x[i + 2] << 16) + (x[i + 3] << 24) + Codes.BIASES;
        }
    }

    private int[] bitsOf(float[] values) {
        MemorySegment.copy(MemorySegment.ofArray(values), JAVA_INT, 0, integers, 0, values.length);
        return integers;
    }

    private static void multiply(float[] values, double scale) {
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) (values[i] * scale);
        }
    }

    private static void subtract(float[] values, float[] centre) {
        for (int i = 0; i < values.length; i++) {
            values[i] -= centre[i];
        }
    }

    private static float largestMagnitude(int[] bits) {
        int largest = 0;
        for (int each : bits) {
            largest = Math.max(largest, each & Integer.MAX_VALUE);
        }
        return Float.intBitsToFloat(largest);
    }

    private static void roundFinely(float[] values, float factor) {
        for (int i = 0; i < values.length; i++) {
            values[i] = values[i] * factor + ROUNDER;
        }
    }

    /** Rounds the bits of finely rounded floats to whole steps, and gives the sum of the squares of what that changes. */
    private static int dropFineBits(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            int raised = values[i] - ROUNDER_BITS + FINE / 2;
            int dropped = (raised & (FINE - 1)) - FINE / 2;
            values[i] = raised >> FINE_BITS;
            sum += dropped * dropped;
        }
        return sum;
    }

    private static int sumOfSquares(int[] values) {
        int sum = 0;
        for (int value : values) {
            sum += value * value;
        }
        return sum;
    }

    /** In f64. The terms are folded in half twice, and the rest are summed four at a time. */
    private double dot(float[] a, float[] b) {
        products(a, b, terms);
        for (int half = a.length / 2; half >= a.length / 4; half /= 2) {
            System.arraycopy(terms, half, upperTerms, 0, half);
            add(terms, upperTerms, half);
        }
        double sum = 0;
        for (int i = 0; i < a.length / 4; i += 4) {
            sum += (terms[i] + terms[i + 1]) + (terms[i + 2] + terms[i + 3]);
        }
        return sum;
    }

    private static void products(float[] a, float[] b, double[] products) {
        for (int i = 0; i < a.length; i++) {
            products[i] = (double) a[i] * b[i];
        }
    }

    private static void add(double[] sums, double[] others, int count) {
        for (int i = 0; i < count; i++) {
            sums[i] += others[i];
        }
    }
}
