package dev.halfulp.internal.conformance;

import dev.halfulp.DType;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Vectors that are made to defeat a bound from int8 codes, or to leave it nothing to exclude. */
public enum HardRows {
    GAUSSIAN,
    /** A mean that all share, and a few large dimensions. */
    EMBEDDINGS,
    /** They differ only in their last bits, so rounding decides the order. */
    NEAR_COPIES,
    LOUD_COLUMN,
    MIXED_SCALES,
    TIES,
    SUBNORMALS,
    DRIFTING_MEAN,
    /** Some whose scores overflow to infinities and NaN, and some zero vectors. */
    EXTREMES,
    /** Each element is nearly half a step above its code, so the errors all add up and Cauchy-Schwarz is almost an equality. */
    ALIGNED_ERRORS;

    /** Vectors one after another, all finite in a type. Those of different seeds come from the same distribution. */
    public float[] sample(DType type, int count, int dimension, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        double[] mean = new Random(dimension).doubles(dimension, -4, 4).toArray();
        double largest = type == DType.F16 ? 65_504 : Float.MAX_VALUE;
        var values = new float[count * dimension];
        for (int row = 0; row < count; row++) {
            double scale = scale(type, random);
            for (int i = 0; i < dimension; i++) {
                double value = element(type, random, (double) row / count, i, mean[i]) * scale;
                values[row * dimension + i] = (float) Math.clamp(value, -largest, largest);
            }
        }
        return values;
    }

    private double scale(DType type, RandomGenerator random) {
        int range = type == DType.F16 ? 14 : 70;
        return switch (this) {
            case MIXED_SCALES -> Math.scalb(1.0, random.nextInt(-range, range * 2 / 3));
            case SUBNORMALS -> Math.scalb(1.0, type == DType.F16 ? -20 : random.nextBoolean() ? -140 : -70);
            case EXTREMES -> random.nextInt(16) > 0 ? 1 : new double[] {0, 1e38, 1e19, 1e11}[random.nextInt(4)];
            // Most are zero, so that the centre is.
            case ALIGNED_ERRORS -> random.nextInt(3) == 0 ? 1 : 0;
            default -> 1;
        };
    }

    private double element(DType type, RandomGenerator random, double progress, int i, double mean) {
        double noise = random.nextGaussian();
        return switch (this) {
            case EMBEDDINGS -> (mean + noise) * (i % 50 == 7 ? 8 : 1);
            case NEAR_COPIES -> mean * (1 + noise * (type == DType.F16 ? 0x1p-11 : 0x1p-23));
            case LOUD_COLUMN -> i == 3 ? 10_000 * noise : noise;
            case TIES -> i < 4 ? Math.signum(noise) : 1;
            case DRIFTING_MEAN -> noise + 30 * progress * mean;
            case ALIGNED_ERRORS -> i == 0 ? 127 : random.nextInt(100, 102) + 0.4375;
            default -> noise;
        };
    }
}
