package dev.halfulp.internal.formats.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.text.TextLayout.Row;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the layout under which the start of a text makes most sense, and refuses to choose where that is a guess. */
final class LayoutDetector {
    private static final int SAMPLE_ROWS = 100;

    static final String COMMAS_IN_DOUBT =
            "the commas may part columns or mark decimals; pass --delimiter , or --decimal ,";

    /** Excel's way to name the delimiter on a first line. */
    static final Pattern DECLARATION = Pattern.compile("sep=(.?)", Pattern.CASE_INSENSITIVE);

    private static final Pattern GROUPED = Pattern.compile("[+-]?[1-9]\\d{0,2},\\d{3}");

    /** A layout, and the first rows under it. Lines that start with {@code #} are among them only if no other has a number. */
    record Detected(TextLayout layout, List<Row> sample) {
        /** Whether the rows are pairs of whole numbers that nothing shows not to be numbers with a decimal comma. */
        boolean mayBeOneColumn() {
            List<Row> rows = sample.stream().filter(layout::hasNumber).toList();
            if (layout.delimiter() != ',' || !couldBeOneColumn(rows) || headerWidth(sample, rows) == 2) {
                return false;
            }
            // Decimals are written to a fixed number of places, or else with no zeros at the end.
            List<String> decimals =
                    rows.stream().map(row -> row.fields().getLast()).toList();
            return decimals.stream().map(String::length).distinct().count() == 1
                    || decimals.stream().noneMatch(digits -> digits.endsWith("0"));
        }
    }

    private final String file;
    private final ReadOptions options;
    private final String start;
    private final boolean cutShort;

    private LayoutDetector(Input input, ReadOptions options) {
        this.file = input.name();
        this.options = options;
        this.start = Text.sample(input, options.charset());
        this.cutShort = input.peek(Text.SAMPLE_BYTES).length == Text.SAMPLE_BYTES;
    }

    static Detected detect(Input input, ReadOptions options) {
        return new LayoutDetector(input, options).detect();
    }

    private Detected detect() {
        Detected best = null;
        long bestScore = -1;
        for (char delimiter : delimiters()) {
            if (bestScore >= Text.SAMPLE_BYTES && isTable(best) && !occurs(delimiter)) {
                continue;
            }
            List<Row> sample = sample(delimiter);
            for (char decimal : options.decimal().map(List::of).orElse(List.of('.', ','))) {
                var candidate = new Detected(new TextLayout(delimiter, decimal), sample);
                long score = score(candidate);
                if (score > bestScore) {
                    best = candidate;
                    bestScore = score;
                }
            }
        }
        if (options.decimal().isEmpty()) {
            requireClearCommas(best);
        }
        return best;
    }

    /** Whether each of the later rows has three fields or more. No such line is one number, so a delimiter that it lacks must lose. */
    private static boolean isTable(Detected candidate) {
        List<Row> rows = candidate.sample();
        return rows.stream().skip(rows.size() / 2).allMatch(row -> row.fields().size() > 2);
    }

    private boolean occurs(char delimiter) {
        return start.indexOf(delimiter) >= 0 || (delimiter == ' ' && start.indexOf('\t') >= 0);
    }

    /** In order of preference. */
    private List<Character> delimiters() {
        if (options.delimiter().isPresent()) {
            return List.of(options.delimiter().get());
        } else if (options.format().equals(Optional.of(Format.TSV))) {
            return List.of('\t');
        }
        List<Row> lines = start.indexOf('=') < 0 ? List.of() : sample('\1');
        Matcher declared = DECLARATION.matcher(
                lines.isEmpty() ? "" : lines.getFirst().fields().getFirst());
        if (declared.matches() && declared.group(1).matches("[,;|]?")) {
            return List.of(
                    declared.group(1).isEmpty() ? '\t' : declared.group(1).charAt(0));
        }
        return options.decimal().equals(Optional.of(','))
                ? List.of(';', '\t', '|', ' ', ',')
                : List.of(',', '\t', ';', '|', ' ');
    }

    private List<Row> sample(char delimiter) {
        var layout = new TextLayout(delimiter, '.');
        List<Row> rows = sample(layout, row -> !row.comment());
        // Every id may start with #, as colours do.
        return start.indexOf('#') >= 0 && rows.stream().noneMatch(LayoutDetector::hasFigure)
                ? sample(
                        layout,
                        row -> !row.comment() || (!row.fields().getFirst().matches("#(\\s.*)?") && hasFigure(row)))
                : rows;
    }

    /** Whether a field could be a number, whatever the decimal mark. */
    private static boolean hasFigure(Row row) {
        return row.fields().stream()
                .anyMatch(field -> Numbers.isNumber(field.replace(',', '.').replace('\u2212', '-')));
    }

    private List<Row> sample(TextLayout layout, Predicate<Row> wanted) {
        var rows = new ArrayList<Row>();
        try {
            layout.rows(new StringReader(start))
                    .filter(wanted)
                    .limit(SAMPLE_ROWS)
                    .forEachOrdered(rows::add);
        } catch (CsvParseException e) {
            // Under the wrong delimiter quotes seem misplaced. Under the right one, the reading proper reports it.
            return rows;
        }
        if (cutShort && rows.size() > 1) {
            rows.removeLast();
        }
        return rows;
    }

    /** The later rows decide, since a title may hold anything. The others, unless they start with a letter, break ties. */
    private static long score(Detected candidate) {
        List<Row> rows = candidate.sample();
        long score = 0;
        for (int k = 0; k < rows.size(); k++) {
            String first = rows.get(k).fields().getFirst();
            boolean startsWithLetter = !first.isEmpty() && Character.isLetter(first.codePointAt(0));
            long weight = (k >= rows.size() / 2 ? Text.SAMPLE_BYTES : 0L) + (startsWithLetter ? 0 : 1);
            score += weight * digitsInNumbers(rows.get(k), candidate.layout());
        }
        return score;
    }

    /** Counting digits favours no way of cutting them. */
    private static long digitsInNumbers(Row row, TextLayout layout) {
        long digits = 0;
        for (String field : row.fields()) {
            if (layout.number(field) != null) {
                for (int at = 0; at < field.length(); at++) {
                    digits += Character.isLetterOrDigit(field.charAt(at)) ? 1 : 0;
                }
            }
        }
        return digits;
    }

    private void requireClearCommas(Detected choice) {
        TextLayout layout = choice.layout();
        List<Row> rows = choice.sample().stream().filter(layout::hasNumber).toList();
        if (layout.decimal() == ',' && layout.delimiter() != ';') {
            List<String> withCommas = rows.stream()
                    .flatMap(row -> row.fields().stream())
                    .filter(field -> field.contains(",") && layout.number(field) != null)
                    .toList();
            if (withCommas.stream().allMatch(GROUPED.asMatchPredicate())) {
                Row first = rows.stream()
                        .filter(row -> row.fields().contains(withCommas.getFirst()))
                        .findFirst()
                        .orElseThrow();
                throw new FormatException(
                        file,
                        first.line(),
                        "the comma in " + FormatException.quote(withCommas.getFirst())
                                + " may mark decimals or thousands; pass --decimal , or save the numbers without grouping");
            }
        } else if (layout.delimiter() == ',' && options.delimiter().isEmpty() && couldBeOneColumn(rows)) {
            checkPairs(choice.sample(), rows);
        }
    }

    private static boolean couldBeOneColumn(List<Row> rows) {
        return rows.stream().anyMatch(row -> row.fields().size() == 2)
                && rows.stream()
                        .allMatch(row -> String.join(",", row.fields()).matches("[+-]?\\d+(,\\d+([eE][+-]?\\d+)?)?"));
    }

    private static int headerWidth(List<Row> sample, List<Row> rows) {
        int first = sample.indexOf(rows.getFirst());
        return first == 0 ? 0 : sample.get(first - 1).fields().size();
    }

    /** Pairs of whole numbers are common, so here they are refused only if something speaks for decimal commas. */
    private void checkPairs(List<Row> sample, List<Row> rows) {
        int headerWidth = headerWidth(sample, rows);
        if (headerWidth == 2) {
            return;
        }
        for (Row row : rows) {
            if (headerWidth == 1
                    || row.fields().size() == 1
                    || row.fields().getLast().matches("0\\d.*")) {
                throw new FormatException(file, row.line(), COMMAS_IN_DOUBT);
            }
        }
    }
}
