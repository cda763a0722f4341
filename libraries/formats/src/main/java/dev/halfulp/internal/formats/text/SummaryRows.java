package dev.halfulp.internal.formats.text;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.text.TextLayout.Row;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells the rows with which a spreadsheet or a report sums up a table from its data, by their labels and their numbers. */
final class SummaryRows {
    /** A summary is looked for among this many rows at the end. */
    static final int LAST_ROWS = 3;

    private static final String LABEL =
            "(?iu)(?:(?:grand|sub|overall|column)[- ]?)?(?:totals?|sums?|all|overall|averages?|avg|mean|median"
                    + "|(?:gesamt|zwischen)?summe|(?:ins)?gesamt(?:ergebnis)?|ergebnis|somme|somma|som|suma|soma|summa|totale|totaal|totalt|razem"
                    + "|toplam|\u0438\u0442\u043e\u0433\u043e|\u5408[\u8a08\u8ba1]|\u603b\u8ba1|\u7dcf\u8a08|\ud569\uacc4)\\W*+|totals?\\s.*";

    /** The part of the sum of the magnitudes by which rounding to f32 can put a sum off. */
    private static final double TOLERANCE = 2e-7;

    private final String file;
    private final ReadOptions options;
    private final TextLayout layout;
    private final List<Row> sample;
    private final int[] positions;

    /** For each chosen column: the sum of its numbers so far, that of their magnitudes, and how many are not zero. */
    private final double[] sums;

    private final double[] magnitudes;
    private final long[] terms;

    SummaryRows(String file, ReadOptions options, LayoutDetector.Detected detected, int[] positions) {
        this.file = file;
        this.options = options;
        this.positions = positions;
        layout = detected.layout();
        sample = detected.sample();
        sums = new double[positions.length];
        magnitudes = new double[positions.length];
        terms = new long[positions.length];
    }

    /** Takes a number of a row of data. */
    void add(int column, double value) {
        if (Math.abs(value) > 0) {
            sums[column] += value;
            magnitudes[column] += Math.abs(value);
            terms[column]++;
        }
    }

    /** Whether one of the last rows is a summary. With only the label or only the numbers of one, it is the user's to say. */
    boolean leavesOut(Row row, boolean last) {
        List<String> texts = row.fields().stream()
                .filter(field -> layout.number(field) == null)
                .toList();
        if (!options.totals().orElse(true) || texts.isEmpty() || !layout.hasNumber(row)) {
            return false;
        }
        String label =
                texts.stream().filter(text -> !text.isEmpty()).findFirst().orElse("");
        int position = row.fields().indexOf(label);
        // A word that other rows have in that column is a category.
        boolean labelled = label.matches(LABEL)
                && sample.stream()
                        .noneMatch(other ->
                                other.line() < row.line() && other.fields().indexOf(label) == position);
        int[] numbers = IntStream.range(0, positions.length)
                .filter(column -> !Double.isNaN(number(row, column)))
                .toArray();
        boolean addsUp = IntStream.of(numbers).anyMatch(column -> terms[column] > 0)
                && IntStream.of(numbers)
                        .allMatch(column ->
                                Math.abs(number(row, column) - sums[column]) <= TOLERANCE * magnitudes[column]);
        boolean inDoubt = last && (labelled || (addsUp && additions(numbers) > 1));
        if ((labelled && addsUp) || (inDoubt && options.totals().isPresent())) {
            options.notes().accept(file + ": left out line " + row.line() + ", a row of totals");
            return true;
        } else if (inDoubt) {
            throw new FormatException(
                    file,
                    row.line(),
                    (labelled
                                    ? "its label " + FormatException.quote(label) + " is that of a summary"
                                    : "its numbers are the sums of those above")
                            + "; --totals yes leaves the row out, and --totals no reads it as data");
        }
        return false;
    }

    /** The additions that have come out right. One, or the same one in each column, is often chance in a small table. */
    private long additions(int[] columns) {
        return IntStream.of(columns)
                .boxed()
                .collect(Collectors.toMap(column -> sums[column], column -> Math.max(terms[column] - 1, 0), Math::max))
                .values()
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private double number(Row row, int column) {
        String number = positions[column] < row.fields().size()
                ? layout.number(row.fields().get(positions[column]))
                : null;
        return number == null ? Double.NaN : Numbers.parse(number, DType.F64);
    }
}
