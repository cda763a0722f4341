package dev.halfulp.internal.formula;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.math.MathFunction;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a function by its name and its number of arguments. */
final class Functions {
    /** The names that the Java API has where they differ from NumPy's. */
    private static final Map<String, String> ALIASES = Map.ofEntries(
            Map.entry("sub", "subtract"),
            Map.entry("mul", "multiply"),
            Map.entry("div", "divide"),
            Map.entry("neg", "negative"),
            Map.entry("min", "minimum"),
            Map.entry("max", "maximum"),
            Map.entry("clamp", "clip"),
            Map.entry("variance", "var"),
            Map.entry("f16", "float16"),
            Map.entry("logSumExp", "logsumexp"),
            Map.entry("power", "pow"),
            Map.entry("arcsin", "asin"),
            Map.entry("arccos", "acos"),
            Map.entry("arctan", "atan"),
            Map.entry("arcsinh", "asinh"),
            Map.entry("arccosh", "acosh"),
            Map.entry("arctanh", "atanh"),
            Map.entry("arctan2", "atan2"),
            Map.entry("expit", "sigmoid"),
            Map.entry("f32", "float32"),
            Map.entry("f64", "float64"),
            Map.entry("matmul", "dot"));

    private Functions() {}

    static Formula call(String name, List<Formula> arguments, OptionalInt axis, boolean keepsAxis) {
        String usual = MathFunction.named(name).map(MathFunction::cName).orElse(ALIASES.getOrDefault(name, name));
        Optional<Reduction> reduction = Stream.of(Reduction.values())
                .filter(each -> nameOf(each).equals(name) || nameOf(each).equals(usual))
                .findFirst();
        Optional<Elementwise> function = Optional.ofNullable(Elementwise.ALL.get(usual));
        if (name.equals("softmax") && arguments.size() == 1) {
            return new Formula.Softmax(arguments, axis);
        } else if (name.equals("transpose")) {
            if (arguments.size() != 1 || axis.isPresent() || keepsAxis) {
                throw new IllegalArgumentException("transpose takes 1 argument, and no axis");
            }
            return new Formula.Transpose(arguments);
        } else if (reduction.isPresent() && arguments.size() == reduction.get().arity()) {
            return new Formula.Reduce(reduction.get(), arguments, axis, keepsAxis);
        } else if (function.isPresent() && arguments.size() == function.get().arity()) {
            if (axis.isPresent() || keepsAxis) {
                throw new IllegalArgumentException(name + " works element by element, and takes no axis");
            }
            return new Formula.Call(function.get(), arguments);
        } else if (reduction.isEmpty() && function.isEmpty()) {
            String known = Stream.of(
                            Elementwise.ALL.keySet().stream(),
                            Stream.of(Reduction.values()).map(Functions::nameOf),
                            Stream.of("softmax", "transpose"))
                    .flatMap(names -> names)
                    .sorted()
                    .collect(Collectors.joining(", "));
            throw new IllegalArgumentException(
                    "unknown function " + FormatException.quote(name) + "; there are " + known);
        }
        String counts = Stream.concat(
                        reduction.map(Reduction::arity).stream(), function.map(Elementwise::arity).stream())
                .map(String::valueOf)
                .collect(Collectors.joining(" or "));
        throw new IllegalArgumentException(name + " takes " + counts + (counts.equals("1") ? " argument" : " arguments")
                + ", not " + arguments.size());
    }

    private static String nameOf(Reduction reduction) {
        return reduction.name().toLowerCase(Locale.ROOT);
    }
}
