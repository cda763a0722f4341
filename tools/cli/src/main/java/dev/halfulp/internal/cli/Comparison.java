package dev.halfulp.internal.cli;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.onnx.table.ColumnNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** Compares the results of {@code predict} with columns of its data. Those are read as the last of each row's ids. */
final class Comparison {
    private static final int SHOWN_ROWS = 5;

    /** A row's largest difference, and what it is between. */
    private record Difference(double size, String description) {}

    private final List<String> names;
    private final double tolerance;

    /** For each expected column, the position of its partner among the results. */
    private final int[] partners;

    private final List<Field> results;

    /** The largest first, and of equal ones the earliest. */
    private final List<Difference> worst = new ArrayList<>();

    private long rows;
    private long failed;

    /** Takes the names of the expected columns. */
    Comparison(List<String> names, List<Field> results, double tolerance) {
        this.names = names;
        this.results = results;
        this.tolerance = tolerance;
        List<String> ours = results.stream().map(Field::name).toList();
        partners =
                ours.containsAll(names) ? names.stream().mapToInt(ours::indexOf).toArray() : inOrder(ours);
    }

    /** The probabilities or the scores if either were asked for, and else the labels. One probability is that of the second class. */
    private int[] inOrder(List<String> ours) {
        int[] probabilities = starting("p_", ours);
        int[] scores = starting("score", ours);
        int[] all = probabilities.length > 0 ? probabilities : scores.length > 0 ? scores : starting("label", ours);
        if (probabilities.length > 0 && scores.length > 0) {
            throw new IllegalArgumentException(
                    "--expect compares with --probabilities or with --scores; give only one");
        } else if (probabilities.length == 2 && names.size() == 1) {
            return new int[] {probabilities[1]};
        } else if (all.length != names.size()) {
            throw new IllegalArgumentException("--expect needs a column for each of "
                    + ColumnNames.listed(IntStream.of(all).mapToObj(ours::get).toList())
                    + ", with commas between them");
        }
        return all;
    }

    private static int[] starting(String prefix, List<String> names) {
        return IntStream.range(0, names.size())
                .filter(k -> names.get(k).startsWith(prefix))
                .toArray();
    }

    void add(Scored scored) {
        int idCount = scored.ids().size() / scored.rows();
        for (int row = 0; row < scored.rows(); row++) {
            List<String> cells = scored.ids().subList((row + 1) * idCount - partners.length, (row + 1) * idCount);
            int at = 0;
            double largest = 0;
            for (int k = 0; k < partners.length; k++) {
                double size = difference(
                        scored,
                        row,
                        k,
                        Objects.requireNonNullElse(cells.get(k), "").strip());
                at = size > largest ? k : at;
                largest = Math.max(largest, size);
            }
            rows++;
            failed += largest > tolerance ? 1 : 0;
            if (largest > (worst.size() < SHOWN_ROWS ? 0 : worst.getLast().size)) {
                keep(new Difference(largest, describe(scored, row, at, cells.get(at))));
            }
        }
    }

    private void keep(Difference difference) {
        worst.add(difference);
        worst.sort(Comparator.comparingDouble(Difference::size).reversed());
        worst.subList(Math.min(SHOWN_ROWS, worst.size()), worst.size()).clear();
    }

    /** It is infinite between two classes, and between a number and none. */
    private double difference(Scored scored, int row, int column, String cell) {
        if (scored.columns().get(partners[column]) instanceof Scored.Values values) {
            double ours = values.value().applyAsDouble(row);
            double theirs = cell.isEmpty() ? Double.NaN : number(scored, row, column, cell);
            double size = Math.abs(ours - theirs) / Math.max(Math.abs(theirs), 1);
            return Double.compare(ours, theirs) == 0 ? 0 : Double.isNaN(size) ? Double.POSITIVE_INFINITY : size;
        }
        String label = ours(scored, row, column);
        if (label.equals(cell)) {
            return 0;
        } else if (results.get(partners[column]).kind() != Field.Kind.INTEGER || label.isEmpty() || cell.isEmpty()) {
            return Double.POSITIVE_INFINITY;
        }
        double theirs = number(scored, row, column, cell);
        if (Double.isFinite(theirs) && theirs % 1 != 0) {
            throw fault(scored, row, column, cell, "no class; add --probabilities or --scores to compare with those");
        }
        return Long.parseLong(label) == theirs ? 0 : Double.POSITIVE_INFINITY;
    }

    /** A cell of a single number can have a comma only as its decimal mark. */
    private double number(Scored scored, int row, int column, String cell) {
        if (Numbers.isTruthValue(cell)) {
            return Numbers.parseWhole(cell);
        }
        try {
            return Numbers.parse(cell.replace(',', '.'), DType.F64);
        } catch (NumberFormatException _) {
            throw fault(scored, row, column, cell, "no number");
        }
    }

    private FormatException fault(Scored scored, int row, int column, String cell, String what) {
        return new FormatException(
                scored.place().apply(row),
                "column " + ColumnNames.quote(names.get(column)) + " has " + ColumnNames.quote(cell) + ", which is "
                        + what);
    }

    private String ours(Scored scored, int row, int column) {
        return switch (scored.columns().get(partners[column])) {
            case Scored.Values values ->
                values.field().kind().print(values.value().applyAsDouble(row));
            case Scored.Labels labels ->
                scored.undefined().test(row) ? "" : labels.label().apply(row);
        };
    }

    private String describe(Scored scored, int row, int column, String cell) {
        return scored.place().apply(row) + ": " + results.get(partners[column]).name() + " is "
                + ColumnNames.quote(ours(scored, row, column)) + ", and " + names.get(column) + " is "
                + ColumnNames.quote(Objects.requireNonNullElse(cell, ""));
    }

    /** Says how the rows compare, and gives the exit status. */
    int report(Console console) {
        console.note(String.format(
                Locale.ROOT,
                "%d of %d rows differ by more than %s; the largest difference is %.2g",
                failed,
                rows,
                Numbers.print(tolerance, DType.F64),
                worst.isEmpty() ? 0 : worst.getFirst().size));
        worst.stream().limit(Math.max(failed, 1)).forEach(difference -> console.note(difference.description));
        return failed == 0 ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
    }
}
