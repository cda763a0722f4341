package dev.halfulp.internal.formula;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** A parsed expression. */
public sealed interface Formula {
    /** A number, kept as text until the type to round it to is known. */
    record Numeral(String text) implements Formula {}

    record Name(String name) implements Formula {}

    /** An operator or function that works element by element. */
    record Call(Elementwise function, List<Formula> arguments) implements Formula {}

    /** A reduction along an axis, which it may keep with one element, or of all elements. */
    record Reduce(Reduction reduction, List<Formula> arguments, OptionalInt axis, boolean keepsAxis)
            implements Formula {}

    default List<Formula> arguments() {
        return List.of();
    }

    /** The names that it uses, in order of appearance. */
    default Set<String> names() {
        var names = new LinkedHashSet<String>();
        if (this instanceof Name(String name)) {
            names.add(name);
        }
        arguments().forEach(argument -> names.addAll(argument.names()));
        return names;
    }

    /**
     * Reads text such as {@code sum(abs(x-m))}.
     *
     * @throws IllegalArgumentException with the place and the cause
     */
    static Formula parse(String text) {
        return new Parser(text).parse();
    }
}
