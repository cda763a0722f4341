package dev.halfulp.internal.bench;

import dev.halfulp.internal.math.MathFunction;
import java.util.SplittableRandom;
import java.util.function.Function;

/** For each function, a range of arguments where its results are finite and not saturated. */
public record OrdinaryInputs(
        String description, Function<SplittableRandom, Float> first, Function<SplittableRandom, Float> second) {
    public static OrdinaryInputs of(MathFunction function) {
        return switch (function) {
            case LOG -> new OrdinaryInputs("normal floats of all exponents", Inputs.NORMAL::next, Inputs.NORMAL::next);
        };
    }

    public float[] sample(int argument, int length) {
        return Inputs.sample(length, argument, argument == 0 ? first : second);
    }
}
