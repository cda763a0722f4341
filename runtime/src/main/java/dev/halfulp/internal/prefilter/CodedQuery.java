package dev.halfulp.internal.prefilter;

import dev.halfulp.internal.spi.Codes;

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
 * {@link QueryCoding} says how it is made.
 *
 * @param words the integers P, four signed bytes to a word
 * @param upper the weights in the order of the terms of {@link Codes}, and then the constant
 * @param lower the same. A lower bound of minus infinity allows a score of NaN too
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record CodedQuery(int[] words, float[] upper, float[] lower) {
    /** The position of the constant among the weights, and their number. */
    public static final int CONSTANT = Codes.TERMS;

    public static final int WEIGHTS = CONSTANT + 1;

    public static final float LARGEST = 0x1p40f;
    public static final float LEAST_STEP = 0x1p-50f;

    /** The sum of the integers. */
    public int sum() {
        int sum = 0;
        for (int word : words) {
            sum += (byte) word + (byte) (word >> 8) + (byte) (word >> 16) + (word >> 24);
        }
        return sum;
    }
}
