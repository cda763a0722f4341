package dev.halfulp.internal.conformance;

import java.util.SplittableRandom;
import java.util.function.Function;

/** A distribution of floats. */
public record Domain(String description, Function<SplittableRandom, Float> draw) {
    /** Uniform around zero. */
    static Domain within(int reach) {
        return new Domain(-reach + " to " + reach, random -> (float) random.nextDouble(-reach, reach));
    }

    /** Positive, with each exponent as likely as any other. */
    static Domain exponents(int low, int high) {
        return new Domain(
                "exponents " + low + " to " + high,
                random ->
                        Float.intBitsToFloat(((random.nextInt(low, high + 1) + 127) << 23) | random.nextInt(1 << 23)));
    }
}
