package dev.halfulp.internal.formats.text;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.NoRowsException;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.text.TextLayout.Row;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The titles and the header above a table's first row, and what they say of its columns. */
final class Preamble {
    /** A field that can be a name: it is no misspelt number, and no mark for a missing one. */
    private static final Pattern WORD = Pattern.compile(
            "(?!(n/?a|null|none|\\?|#.*)$)[^-+.,\u2212\\p{N}].*", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    /** No name, or what pandas calls such a column once it has read the file and saved it again. */
    private static final Pattern UNNAMED = Pattern.compile("(Unnamed: [\\d.]+)?");

    /** The lines that have been read since the header: any that start with {@code #}, and then the first row. */
    final List<Row> following = new ArrayList<>();

    /** The header's fields, or none. */
    final List<String> names;

    final int width;

    private final String file;
    private final ReadOptions options;
    private final TextLayout layout;
    private final List<Row> sample;
    private final List<Row> skipped = new ArrayList<>();

    /** Reads up to the first row, from a source that gives null at its end. */
    Preamble(String file, ReadOptions options, LayoutDetector.Detected detected, Supplier<Row> rows) {
        this.file = file;
        this.options = options;
        layout = detected.layout();
        sample = detected.sample();
        int usualWidth = usualWidth();
        skip(rows, usualWidth);
        int firstWidth = first().fields().size();
        names = findNames(firstWidth);
        // A header that is wider than the usual row is a title, unless the rows have empty cells under it.
        int named =
                names.size() <= Math.max(usualWidth, first().cells()) ? Math.max(firstWidth, names.size()) : firstWidth;
        // The first row may lack its last values.
        int widest = sample.stream().mapToInt(row -> row.fields().size()).max().orElse(0);
        width = options.missingIsNaN() && names.isEmpty() ? Math.clamp(widest, named, first().cells()) : named;
        requireNoRowSkipped();
        if (options.header().isEmpty()) {
            requireNoNumberedHeader();
            noteSkippedLines();
        }
    }

    Row first() {
        return following.getLast();
    }

    /** The last line of the titles and the header, or 0. */
    long lastLine() {
        return skipped.isEmpty() ? 0 : skipped.getLast().line();
    }

    /** How many columns on the left have no name where all the others have one. pandas and R put row labels there. */
    int labelColumns() {
        int unnamed = (int) names.stream().takeWhile(UNNAMED.asMatchPredicate()).count();
        return names.size() == width
                        && unnamed < width
                        && !names.subList(unnamed, width).contains("")
                ? unnamed
                : 0;
    }

    /** Whether some row of the sample starts with text. */
    boolean firstColumnHoldsText() {
        return sample.stream()
                .filter(row -> row.line() >= first().line())
                .anyMatch(row -> layout.number(row.fields().getFirst()) == null);
    }

    boolean isWord(String field) {
        return layout.number(field) == null && WORD.matcher(field).matches();
    }

    private int usualWidth() {
        Map<Integer, Long> counts = sample.stream()
                .filter(layout::hasNumber)
                .collect(Collectors.groupingBy(row -> row.fields().size(), LinkedHashMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    private void skip(Supplier<Row> rows, int usualWidth) {
        boolean headerIsDue = options.header().orElse(false);
        for (Row row = rows.get(); row != null; row = rows.get()) {
            following.add(row);
            if (row.comment() && !sample.contains(row)) {
                continue;
            } else if (!options.header().orElse(true)
                    || (options.missingIsNaN() && !headerIsDue && isRowWithGaps(row, usualWidth))) {
                return;
            }
            boolean title =
                    row.fields().size() < usualWidth && isWord(row.fields().getFirst());
            if (!LayoutDetector.DECLARATION.matcher(row.fields().getFirst()).matches()) {
                if (headerIsDue) {
                    headerIsDue = title && !(row.fields().size() == usualWidth - 1 && nextHasNumbers(row));
                } else if (!title && (!isHeader(row) || isSpoiltRow(row, usualWidth))) {
                    return;
                }
                skipped.add(row);
            }
            following.clear();
        }
        String cause = "it holds no numbers"
                + (options.missingIsNaN() && options.header().isEmpty() && !skipped.isEmpty()
                        ? "; pass --header no if every line is a row"
                        : "");
        throw skipped.size() > 1 ? new FormatException(file, cause) : new NoRowsException(file, cause);
    }

    /**
     * Whether a line is a row that, for want of numbers, could pass for a title or a header. That is so under a complete
     * header, unless the line is as complete and all words, as one of units is, in a table that has numbers.
     */
    private boolean isRowWithGaps(Row row, int usualWidth) {
        if (skipped.isEmpty()) {
            return layout.hasNumber(row) && row.cells() >= usualWidth;
        }
        int above = skipped.getLast().fields().size();
        boolean allWords =
                row.fields().size() >= above && isHeader(row) && !row.fields().contains("");
        return above >= Math.max(usualWidth, row.fields().size())
                && row.cells() >= above
                && !(allWords && usualWidth > 0);
    }

    /** Words; or {@code ,0,1,2}, which pandas writes above an index and columns that have no names. */
    private boolean isHeader(Row row) {
        List<String> fields = row.fields();
        return fields.stream().allMatch(field -> field.isEmpty() || isWord(field))
                || (skipped.isEmpty()
                        && options.columns().isEmpty()
                        && fields.getFirst().isEmpty()
                        && countsFromZero(fields.subList(1, fields.size())));
    }

    /** Under a complete header, a cell such as {@code about 1.5} is no name and no unit. */
    private boolean isSpoiltRow(Row row, int usualWidth) {
        return !skipped.isEmpty()
                && skipped.getLast().fields().size() >= usualWidth
                && row.fields().stream().allMatch(field -> field.matches("(?s).*\\s[-+]?\\d+[.,]\\d+"));
    }

    private static boolean countsFromZero(List<String> fields) {
        return IntStream.range(0, fields.size()).allMatch(k -> fields.get(k).equals(Integer.toString(k)));
    }

    /** The last line that is as wide as the first row. R's {@code write.table} gives the names of its rows no field there. */
    private List<String> findNames(int firstWidth) {
        Optional<Row> full = skipped.stream()
                .filter(row -> row.fields().size() >= firstWidth)
                .reduce((_, last) -> last);
        if (full.isPresent()) {
            return full.get().fields();
        }
        boolean asFromR =
                isOneFieldShort() && (first().quotedLabel() || options.header().orElse(false));
        return asFromR
                ? Stream.concat(Stream.of(""), skipped.getLast().fields().stream())
                        .toList()
                : List.of();
    }

    private boolean isOneFieldShort() {
        return !skipped.isEmpty()
                && skipped.getLast().fields().size() == first().fields().size() - 1
                && !LayoutDetector.DECLARATION
                        .matcher(skipped.getLast().fields().getFirst())
                        .matches();
    }

    private boolean nextHasNumbers(Row row) {
        return rowsFrom(row.line() + 1).stream()
                .limit(1)
                .anyMatch(next -> layout.hasNumber(next)
                        && next.fields().size() > row.fields().size());
    }

    /** A short line is a title above the header. Under it, or with numbers where the first row has them, it is a row that lacks cells. */
    private void requireNoRowSkipped() {
        List<String> first = first().fields();
        for (Row row : skipped.reversed()) {
            List<String> fields = row.fields();
            if (fields.size() >= first.size()) {
                return;
            }
            boolean underHeader = !names.isEmpty()
                    && skipped.stream().anyMatch(above -> above.fields().size() >= first.size());
            if (underHeader
                    || (layout.hasNumber(row)
                            && IntStream.range(0, fields.size())
                                    .allMatch(k -> (layout.number(fields.get(k)) == null)
                                            == (layout.number(first.get(k)) == null)))) {
                throw new FormatException(
                        file,
                        row.line(),
                        "the row has " + fields.size() + " fields, where line " + first().line() + " has "
                                + first.size());
            }
        }
    }

    private void noteSkippedLines() {
        if (!skipped.isEmpty()) {
            long from = skipped.getFirst().line();
            String lines = skipped.size() == 1
                    ? "line " + from
                    : "lines " + from + " to " + skipped.getLast().line();
            options.notes().accept(file + ": took " + lines + " as a header");
        }
    }

    private void requireNoNumberedHeader() {
        if (names.isEmpty() && mayBeNumberedHeader()) {
            throw new FormatException(
                    file,
                    first().line(),
                    "it counts from 0, as the header does that pandas writes for unnamed columns; pass --header yes or --header no");
        }
    }

    /** pandas numbers the columns that have no names. A lone 0, or numbers with spaces between, stand out only above fractions. */
    private boolean mayBeNumberedHeader() {
        List<String> numbers = first().fields().stream()
                .filter(field -> layout.number(field) != null)
                .toList();
        List<Row> below = rowsFrom(first().line() + 1);
        return !numbers.isEmpty()
                && !below.isEmpty()
                && countsFromZero(numbers)
                && ((numbers.size() > 1 && layout.delimiter() != ' ')
                        || below.stream().allMatch(row -> row.fields().getLast().indexOf(layout.decimal()) >= 0));
    }

    /** Refuses a table whose first column may be the row numbers that R writes without quotes, under a header that looks like a title. */
    void requireNoRowNumbers() {
        List<String> labels = rowsFrom(first().line()).stream()
                .map(row -> row.fields().getFirst())
                .toList();
        if (names.isEmpty()
                && isOneFieldShort()
                && skipped.getLast().line() + 1 == first().line()
                && labels.stream().allMatch(label -> label.matches("[1-9]\\d*"))
                && Set.copyOf(labels).size() == labels.size()) {
            throw new FormatException(
                    file,
                    skipped.getLast().line(),
                    "it may be a title, or a header with no name for a column of row numbers, as R writes; --header yes leaves those out, and --columns 0-"
                            + (width - 1) + " reads every column");
        }
    }

    private List<Row> rowsFrom(long line) {
        return sample.stream().filter(row -> row.line() >= line).toList();
    }
}
