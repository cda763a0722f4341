package dev.halfulp.internal.conformance;

import dev.halfulp.internal.math.MathFunction;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * All that the suites and benchmarks know of a function, beside the forms that its {@link MathFunction} has.
 *
 * @param first where the first argument ordinarily lies, so that results are finite and not saturated
 * @param second the same for any second argument
 * @param limits with one argument, the results for -Inf, -0, +0 and +Inf
 * @param digest with one argument, the {@link Digests digest} of the correctly rounded function
 * @param hardest the arguments of one call after another: those whose results lie nearest a midpoint or on one, some
 *     where a range ends, and some that take the slow path of an exact f64 form
 */
public record Descriptor(
        Domain first,
        Domain second,
        List<Double> limits,
        Reference reference,
        Peer peer,
        OptionalLong digest,
        List<Double> hardest) {
    public static Descriptor of(MathFunction function) {
        return Descriptors.of(function);
    }

    /**
     * What a function is measured against.
     *
     * @param operators the Vector API's operator, or where it lacks one, the nearest in cost: up to three, applied in turn
     * @param formula the function in C, of x and perhaps y, with the names of a GPU vendor's functions in braces
     */
    public record Peer(String operators, String formula) {
        private static final Pattern NAME = Pattern.compile("\\{(\\w+)}");

        /** The formula with each name spelled in some way. */
        public String spelled(UnaryOperator<String> spelling) {
            return NAME.matcher(formula).replaceAll(name -> spelling.apply(name.group(1)));
        }

        /** The formula as a table's heading: without spaces, and without arguments that are only x or y. */
        public String title(UnaryOperator<String> spelling) {
            return new Peer(operators, formula.replace(" ", "").replaceAll("\\(-?x(,y)?\\)", "")).spelled(spelling);
        }
    }
}
