package dev.halfulp.internal.bench;

import dev.halfulp.internal.math.MathFunction;
import java.util.SplittableRandom;
import java.util.function.Function;

/** For each function, a range of arguments where its results are finite and not saturated. */
public record OrdinaryInputs(
        String description, Function<SplittableRandom, Float> first, Function<SplittableRandom, Float> second) {
    public static OrdinaryInputs of(MathFunction function) {
        return switch (function) {
            case LOG, LOG2, LOG10 ->
                new OrdinaryInputs("normal floats of all exponents", Inputs.NORMAL::next, Inputs.NORMAL::next);
            case LOG1P -> new OrdinaryInputs("exponents -10 to 10", Inputs.MEDIUM::next, Inputs.MEDIUM::next);
            case EXP, EXP2 -> within(80);
            case EXPM1, SIGMOID -> within(15);
            case SIN, COS, ATAN2 -> within(100);
            case TANH -> within(8);
            case ERF -> within(3);
            case POW ->
                new OrdinaryInputs(
                        "exponents -10 to 10, y from -8 to 8",
                        Inputs.MEDIUM::next,
                        within(8).second());
        };
    }

    public float[] sample(int argument, int length) {
        return Inputs.sample(length, argument, argument == 0 ? first : second);
    }

    private static OrdinaryInputs within(int reach) {
        Function<SplittableRandom, Float> uniform = random -> (float) random.nextDouble(-reach, reach);
        return new OrdinaryInputs(-reach + " to " + reach, uniform, uniform);
    }
}
