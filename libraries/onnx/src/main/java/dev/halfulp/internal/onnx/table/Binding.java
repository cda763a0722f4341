package dev.halfulp.internal.onnx.table;

import dev.halfulp.onnx.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One of a model's inputs, and the columns of a table whose values, side by side, make its rows. A table that does not fit is an
 * {@link IllegalArgumentException}.
 *
 * @param width the values in a row, or {@link Table#UNKNOWN} if a list among the columns does not say
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Binding(RowShape input, int[] columns, int width) {
    /** Binds a table of which no columns are chosen: by name if it has a column for each input, and otherwise in order. */
    public static List<Binding> ofAll(List<RowShape> inputs, Table table, int[] ids) {
        int[] places = ColumnNames.findInputs(RowShape.names(inputs), table.header());
        if ((inputs.size() > 1 && !table.header().isEmpty())
                || (ColumnNames.isComplete(places) && takesAlone(inputs.getFirst(), table, places[0]))) {
            return byName(inputs, table);
        }
        int[] all = table.features(ids);
        int[] stored = IntStream.of(all)
                .filter(column -> table.roleOf(column) == Table.Role.DATA)
                .toArray();
        // A table is often partitioned by a date or a batch that its model has never seen.
        boolean storedSuffice = stored.length > 0
                && stored.length < all.length
                && (widthOf(table, stored) == Table.UNKNOWN
                        || widthOf(table, stored)
                                >= inputs.stream().mapToLong(RowShape::width).sum());
        return inOrder(inputs, table, storedSuffice ? stored : all);
    }

    /** Binds each input to the column of its name. */
    public static List<Binding> byName(List<RowShape> inputs, Table table) {
        List<String> names = RowShape.names(inputs);
        int[] places = ColumnNames.findInputs(names, table.header());
        if (!ColumnNames.isComplete(places)) {
            List<String> lacking = IntStream.range(0, places.length)
                    .filter(k -> places[k] == ColumnNames.ABSENT)
                    .mapToObj(names::get)
                    .toList();
            throw new IllegalArgumentException("the model takes its inputs by name, and no single column is named "
                    + ColumnNames.listed(lacking.isEmpty() ? names : lacking) + "; the table has "
                    + ColumnNames.listed(table.header()));
        }
        return IntStream.range(0, places.length)
                .mapToObj(k -> of(inputs.get(k), table, places[k]))
                .toList();
    }

    /** Binds some columns: by name if each input has its own among them, and otherwise in their order. */
    public static List<Binding> ofChosen(List<RowShape> inputs, Table table, int[] chosen) {
        int[] places = ColumnNames.findInputs(RowShape.names(inputs), namesOf(table, chosen));
        if (ColumnNames.isComplete(places)
                && (chosen.length == inputs.size()
                        || IntStream.range(0, places.length)
                                .allMatch(k -> takesAlone(inputs.get(k), table, chosen[places[k]])))) {
            return IntStream.range(0, places.length)
                    .mapToObj(k -> of(inputs.get(k), table, chosen[places[k]]))
                    .toList();
        }
        List<Binding> bound = inOrder(inputs, table, chosen);
        for (int k = 0; k < places.length; k++) {
            int own = places[k] == ColumnNames.ABSENT ? ColumnNames.ABSENT : chosen[places[k]];
            if (own != ColumnNames.ABSENT && IntStream.of(bound.get(k).columns).noneMatch(column -> column == own)) {
                throw new IllegalArgumentException("in the order given, the column "
                        + ColumnNames.quote(table.header().get(own))
                        + " would not go to the input of its name; the model's inputs are "
                        + ColumnNames.listed(RowShape.names(inputs)));
            }
        }
        return bound;
    }

    /**
     * Whether one column can fill an input by itself. A matrix input named X must not be bound to a scalar column named
     * x.
     */
    private static boolean takesAlone(RowShape input, Table table, int column) {
        int width = table.widthOf(column);
        return table.isList(column) ? width == Table.UNKNOWN || input.accepts(width) : input.isSingle();
    }

    /** Each input takes columns until it has its values. Those of open width, as a language model's are, share what the others leave. */
    private static List<Binding> inOrder(List<RowShape> inputs, Table table, int[] columns) {
        long found = widthOf(table, columns);
        long fixed = inputs.stream()
                .filter(input -> !input.isOpen())
                .mapToLong(RowShape::width)
                .sum();
        long open = inputs.stream().filter(RowShape::isOpen).count();
        if (found != Table.UNKNOWN && (open == 0 ? found != fixed : found < fixed + open)) {
            List<String> names = namesOf(table, columns);
            throw new IllegalArgumentException("its rows have " + values(found)
                    + (names.isEmpty() ? "" : " (" + ColumnNames.listed(names) + ")") + ", and the model takes "
                    + (open == 0
                            ? fixed
                            : inputs.stream().map(RowShape::toString).collect(Collectors.joining(", "))));
        }
        var bound = new ArrayList<Binding>();
        int next = 0;
        for (RowShape input : inputs) {
            int first = next;
            long wanted = input.isOpen() ? Math.max((found - fixed) / open, 1) : input.width();
            while (next < columns.length && (wanted > 0 || bound.size() == inputs.size() - 1)) {
                int column = columns[next++];
                wanted = table.widthOf(column) == Table.UNKNOWN || (input.isOpen() && table.isList(column))
                        ? 0
                        : wanted - table.widthOf(column);
            }
            if (next == first) {
                throw new IllegalArgumentException("of the columns " + ColumnNames.listed(namesOf(table, columns))
                        + ", none is left for the input " + input);
            }
            bound.add(of(input, table, Arrays.copyOfRange(columns, first, next)));
        }
        return bound;
    }

    private static Binding of(RowShape input, Table table, int... columns) {
        for (int column : columns) {
            if (!table.kindOf(column).fits(input.type())) {
                String name = table.header().isEmpty()
                        ? "" + column
                        : ColumnNames.quote(table.header().get(column));
                throw new IllegalArgumentException(
                        "the column " + name + " is " + table.typeOf(column) + ", but the input " + input + " takes "
                                + (input.type() == ElementType.STRING ? "strings" : "numbers"));
            }
        }
        long width = widthOf(table, columns);
        long known = IntStream.of(columns)
                .mapToLong(column -> Math.max(table.widthOf(column), 0))
                .sum();
        if (width == Table.UNKNOWN ? !input.isOpen() && known > input.width() : width == 0 || !input.accepts(width)) {
            throw input.mismatch(namesOf(table, columns), (width == Table.UNKNOWN ? "at least " : "") + values(known));
        }
        return new Binding(input, columns, Math.toIntExact(width));
    }

    private static long widthOf(Table table, int[] columns) {
        return IntStream.of(columns).anyMatch(column -> table.widthOf(column) == Table.UNKNOWN)
                ? Table.UNKNOWN
                : IntStream.of(columns).mapToLong(table::widthOf).sum();
    }

    private static List<String> namesOf(Table table, int[] columns) {
        List<String> header = table.header();
        return header.isEmpty()
                ? List.of()
                : IntStream.of(columns).mapToObj(header::get).toList();
    }

    private static String values(long count) {
        return count + (count == 1 ? " value" : " values");
    }
}
