package dev.halfulp.internal.bench;

import java.util.SplittableRandom;
import java.util.function.Function;

/** Seeded distributions of positive floats. They are the rows of the single-wave table. */
public enum InputDistribution {
    /** The smallest normal floats. The name is that of LLVM libc's row. */
    SUBNORMAL("Subnormal"),
    TRUE_SUBNORMAL("TrueSubnormal"),
    AROUND_ONE("AroundOne"),
    MEDIUM("MedMag"),
    NORMAL("Normal");

    public final String title;

    InputDistribution(String title) {
        this.title = title;
    }

    public float next(SplittableRandom random) {
        return switch (this) {
            case SUBNORMAL -> withExponent(-126, random);
            case TRUE_SUBNORMAL -> Float.intBitsToFloat(random.nextInt(1, 1 << 23));
            case AROUND_ONE -> (float) random.nextDouble(1 / Math.E, Math.E);
            case MEDIUM -> withExponent(random.nextInt(-10, 11), random);
            case NORMAL -> withExponent(random.nextInt(-125, 128), random);
        };
    }

    public float[] sample(int length, long seed) {
        return sample(length, seed, this::next);
    }

    /** Draws from any distribution. A long array repeats itself, at a distance that no predictor spans. */
    public static float[] sample(int length, long seed, Function<SplittableRandom, Float> draw) {
        var random = new SplittableRandom(seed);
        var values = new float[length];
        int period = 1 << 20;
        for (int i = 0; i < length; i++) {
            values[i] = i < period ? draw.apply(random) : values[i - period];
        }
        return values;
    }

    private static float withExponent(int exponent, SplittableRandom random) {
        return Float.intBitsToFloat(((exponent + 127) << 23) | random.nextInt(1 << 23));
    }
}
