package dev.halfulp.internal.spark;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.internal.SQLConf;

/** Finds columns by name as the session does, which by default is without regard to case. */
final class ColumnNames {
    private ColumnNames() {}

    /** The positions of the columns that have a name. */
    static int[] find(List<String> columns, String name) {
        boolean exact = SQLConf.get().caseSensitiveAnalysis();
        return IntStream.range(0, columns.size())
                .filter(k ->
                        exact ? columns.get(k).equals(name) : columns.get(k).equalsIgnoreCase(name))
                .toArray();
    }

    static boolean contains(List<String> columns, String name) {
        return find(columns, name).length > 0;
    }

    /** The columns that are named as a model's inputs, in the order of the inputs, if each has one of its own. */
    static Optional<List<String>> pair(List<String> columns, List<String> inputs) {
        return pair(columns, inputs, UnaryOperator.identity())
                .or(() -> pair(columns, inputs, ColumnNames::asIdentifier));
    }

    private static Optional<List<String>> pair(
            List<String> columns, List<String> inputs, UnaryOperator<String> spelling) {
        List<String> spelled = columns.stream().map(spelling).toList();
        List<String> found = inputs.stream()
                .map(input -> find(spelled, spelling.apply(input)))
                .filter(places -> places.length == 1)
                .map(places -> columns.get(places[0]))
                .distinct()
                .toList();
        return found.size() == inputs.size() ? Optional.of(found) : Optional.empty();
    }

    /** Exporters put an underscore for each character of a column's name that an identifier cannot have. */
    private static String asIdentifier(String name) {
        return name.replaceAll("(?U)\\W", "_").replaceFirst("^(?=\\d)", "_");
    }
}
