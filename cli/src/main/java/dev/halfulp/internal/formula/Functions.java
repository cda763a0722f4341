package dev.halfulp.internal.formula;

import dev.halfulp.internal.formats.FormatException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a function by its name and its number of arguments. */
final class Functions {
    /** The names that the Java API and C have where they differ from NumPy's. */
    private static final Map<String, String> ALIASES = Map.of(
            "sub",
            "subtract",
            "mul",
            "multiply",
            "div",
            "divide",
            "neg",
            "negative",
            "min",
            "minimum",
            "max",
            "maximum",
            "logf",
            "log");

    private Functions() {}

    static Formula call(String name, List<Formula> arguments) {
        Optional<Reduction> reduction = find(Reduction.values(), name);
        Optional<Elementwise> function = find(Elementwise.values(), ALIASES.getOrDefault(name, name));
        if (reduction.isPresent() && arguments.size() == 1) {
            return new Formula.Reduce(reduction.get(), arguments);
        } else if (function.isPresent() && arguments.size() == function.get().arity) {
            return new Formula.Call(function.get(), arguments);
        } else if (reduction.isEmpty() && function.isEmpty()) {
            String known = Stream.concat(Stream.of(Elementwise.values()), Stream.of(Reduction.values()))
                    .map(Functions::nameOf)
                    .sorted()
                    .collect(Collectors.joining(", "));
            throw new IllegalArgumentException(
                    "unknown function " + FormatException.quote(name) + "; there are " + known);
        }
        String counts = Stream.concat(reduction.map(_ -> 1).stream(), function.map(each -> each.arity).stream())
                .map(String::valueOf)
                .collect(Collectors.joining(" or "));
        throw new IllegalArgumentException(name + " takes " + counts + (counts.equals("1") ? " argument" : " arguments")
                + ", not " + arguments.size());
    }

    private static <E extends Enum<E>> Optional<E> find(E[] values, String name) {
        return Stream.of(values).filter(value -> nameOf(value).equals(name)).findFirst();
    }

    private static String nameOf(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
