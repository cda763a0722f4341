package dev.halfulp.internal.prefilter;

import dev.halfulp.internal.spi.Codes;
import java.util.Arrays;

/*
 * The bound. Bars are Euclidean lengths, a dot is a dot product, and u = 2^-24.
 *
 * Rows. Let v be a stored row, times its scale if it has one, and c the centre. RowCoder computes y = v - c in f32, so
 * v = c + y + d, where |d| <= 3u (|c| + |y|), and |d| <= u |y| if there is no scale. It keeps integers X and four floats: a step
 * s, an error e >= |y - sX|, a length n >= |sX|, and an offset b. So |y| <= m = e + n.
 *
 * Queries. A query q gives a vector p, which is rounded to integers P with a step t and an error E = |p - tP|. Zero is among the
 * choices, so E <= |p|. The device computes I = X.P exactly. Since y.p = stI + (y - sX).p + sX.(p - tP), the Cauchy-Schwarz
 * inequality gives
 *
 *     |y.p - stI| <= e |p| + n E.
 *
 * Dot products and cosines. Take p = q - a c, where a c is the projection of q on c, and b = y.c. A mean that rows and queries
 * share is then in neither y nor p, and (c + y).q = c.q + a b + y.p. On its way into a score, a product is rounded by at most 16
 * fmas, 6 folds and the conversion to f32. So the score is within 24u |v| |q| of v.q, and 28u (|c| + m) |q| of (c + y).q.
 *
 * Distances, which are negated. Take p = 2 (q - c), b = -|y|^2 and a = 1. Then -|c + y - q|^2 = -|p|^2 / 4 + a b + y.p. The
 * contract rounds each difference too, so with d the score is within 30u (|y| + |p| / 2)^2 <= 60u (|b| + |p|^2 / 4) of that.
 *
 * With r = 128u, the score therefore lies within middle - radius and middle + radius:
 *
 *                 middle                    radius
 *     dot         c.q + a b + stI           e (|p| + r |q|) + n (E + r |q|) + r |c| |q|             + 2^-90
 *     distance    -|p|^2 / 4 + b + stI      e (|p| + r |p|) + n (E + r |p|) + r (|p|^2 / 4 - b)     + 2^-90
 *
 * Either bound is a constant plus a weight times each of sI, b, e and n. Storing those as floats and summing them in f32, in any
 * order, rounds a term at most 9 times. The terms in sI, e and n come to about 3 m |p| at most, and for dot products |p| <= |q|
 * and |a b| <= m |q|. So this adds at most 36u (|c| + m) |q| for dot products, and 27u m |p| + 9u (|b| + |p|^2 / 4) for distances.
 * With the score's own error that is at most 69u where r allows 128u. The rest covers products of errors, and the sums in f64.
 *
 * Range. A row with an element of y beyond 2^40 or a scale outside [2^-40, 2^40], and a query longer than 2^40, get infinite
 * bounds. The centre's elements are at most 2^40 too, and a row has at most 2^14. So no finite bound overflows, nor does a score
 * that has one. Steps are at least 2^-50, so that a product of two is normal. A rounding into the subnormals loses at most
 * 2^-150. That is multiplied by a weight or a length of at most 2^50, or happens at most 2^15 times before a scale is applied.
 * The 2^-90 covers both.
 */

/**
 * A query in bytes, with the weights that turn its integer dot product with a coded row into bounds on their exact score.
 *
 * @param words the integers P, four signed bytes to a word
 * @param sum the sum of the integers
 * @param upper the weights in the order of the terms of {@link Codes}, and then the constant
 * @param lower the same. A lower bound of minus infinity allows a score of NaN too
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record CodedQuery(int[] words, int sum, float[] upper, float[] lower) {
    /** The position of the constant among the weights, and their number. */
    public static final int CONSTANT = Codes.TERMS;

    public static final int WEIGHTS = CONSTANT + 1;

    public static final float LARGEST = 0x1p40f;
    public static final float LEAST_STEP = 0x1p-50f;

    public static final double ROUNDING = 0x1p-17;
    public static final double UNDERFLOW = 0x1p-90;
    public static final double LARGEST_PROJECTION = 0x1p50;

    /**
     * Codes one of some queries that are as long as the centre. On GPUs, {@code QueryCodeSchedule} does the same.
     *
     * @param levels the largest magnitude of an integer, at most 127
     */
    public static CodedQuery of(float[] queries, int query, float[] centre, boolean distances, int levels) {
        float[] q = Arrays.copyOfRange(queries, query * centre.length, (query + 1) * centre.length);
        double qq = 0;
        double cq = 0;
        double cc = 0;
        for (int i = 0; i < q.length; i++) {
            qq += (double) q[i] * q[i];
            cq += (double) centre[i] * q[i];
            cc += (double) centre[i] * centre[i];
        }
        if (qq > (double) LARGEST * LARGEST) {
            return new CodedQuery(new int[q.length / Integer.BYTES], 0, unbounded(1), unbounded(-1));
        }
        float a = distances ? 1 : Math.abs(cq) < LARGEST_PROJECTION * cc ? (float) (cq / cc) : 0;
        var p = new double[q.length];
        double pp = 0;
        double largest = 0;
        for (int i = 0; i < q.length; i++) {
            p[i] = (q[i] - (double) a * centre[i]) * (distances ? 2 : 1);
            pp += p[i] * p[i];
            largest = Math.max(largest, Math.abs(p[i]));
        }

        float step = Math.max((float) (largest / levels), LEAST_STEP);
        double perStep = 1.0 / step;
        var words = new int[q.length / Integer.BYTES];
        int sum = 0;
        double ee = 0;
        for (int i = 0; i < q.length; i++) {
            double rounded = Math.rint(p[i] * perStep);
            words[i / Integer.BYTES] |= ((int) rounded & 0xff) << (i % Integer.BYTES * Byte.SIZE);
            sum += (int) rounded;
            ee += (p[i] - rounded * step) * (p[i] - rounded * step);
        }

        double slack = ROUNDING * Math.sqrt(distances ? pp : qq);
        double[] middle = {step, a, 0, 0, distances ? -pp / 4 : cq};
        double[] radius = {
            0,
            distances ? -ROUNDING : 0,
            // This is never 0, which would turn a row's infinite error into NaN.
            Math.max(Math.sqrt(pp) + slack, Float.MIN_NORMAL),
            Math.sqrt(ee) + slack,
            ROUNDING * (distances ? pp / 4 : Math.sqrt(cc) * Math.sqrt(qq)) + UNDERFLOW
        };
        return new CodedQuery(words, sum, weights(middle, radius, 1), weights(middle, radius, -1));
    }

    private static float[] weights(double[] middle, double[] radius, int side) {
        var weights = new float[WEIGHTS];
        for (int k = 0; k < WEIGHTS; k++) {
            weights[k] = (float) (middle[k] + side * radius[k]);
        }
        return weights;
    }

    /** The weights of a query that is too long: upper ones for a side of 1, and lower ones for -1. */
    public static float[] unbounded(int side) {
        var weights = new float[WEIGHTS];
        weights[Codes.ERROR] = side;
        weights[CONSTANT] = side * Float.POSITIVE_INFINITY;
        return weights;
    }
}
