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
            implements Formula {
        boolean isProduct() {
            return reduction == Reduction.DOT && axis.isEmpty();
        }
    }

    /** Along an axis, or over all elements. */
    record Softmax(List<Formula> arguments, OptionalInt axis) implements Formula {}

    /** An array with its axes in reverse order. */
    record Transpose(List<Formula> arguments) implements Formula {}

    default List<Formula> arguments() {
        return List.of();
    }

    /** Whether a row of a table can affect another, by a reduction that does not go along each row and keep its axis. */
    default boolean mixesRows() {
        return (this instanceof Reduce reduce
                        && !(reduce.keepsAxis() && Math.abs(reduce.axis().orElse(0)) == 1))
                || (this instanceof Softmax softmax && Math.abs(softmax.axis().orElse(0)) != 1)
                || this instanceof Transpose
                || arguments().stream().anyMatch(Formula::mixesRows);
    }

    /** Whether it holds a {@code @}, or a {@code dot} with no axis: a matrix product if both sides turn out to be matrices. */
    default boolean hasProduct() {
        return (this instanceof Reduce reduce && reduce.isProduct())
                || arguments().stream().anyMatch(Formula::hasProduct);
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
