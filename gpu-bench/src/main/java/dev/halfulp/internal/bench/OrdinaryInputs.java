package dev.halfulp.internal.bench;

import dev.halfulp.internal.conformance.Descriptor;
import dev.halfulp.internal.math.MathFunction;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Samples of the arguments that a function's descriptor calls ordinary. */
public record OrdinaryInputs(
        String description, Function<SplittableRandom, Float> first, Function<SplittableRandom, Float> second) {
    public static OrdinaryInputs of(MathFunction function) {
        Descriptor descriptor = Descriptor.of(function);
        String first = descriptor.first().description();
        String second = descriptor.second().description();
        return new OrdinaryInputs(
                first.equals(second) ? first : first + ", y from " + second,
                descriptor.first().draw(),
                descriptor.second().draw());
    }

    public float[] sample(int argument, int length) {
        return InputDistribution.sample(length, argument, argument == 0 ? first : second);
    }
}
