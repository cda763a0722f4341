package dev.halfulp.internal.formats;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.halfulp.DType;
import dev.halfulp.internal.formats.TextLayout.Row;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Delimited text as people save it, read a row at a time. No line is passed over in silence but blanks and comments. */
final class TextTable {
    /** A field that can be a name: it is no misspelt number, and no mark for a missing one. */
    private static final Pattern WORD = Pattern.compile(
            "(?!(n/?a|null|none|\\?|#.*)$)[^-+.,\u2212\\p{N}].*", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private final String file;
    private final ReadOptions options;
    private final TextLayout layout;
    private final Iterator<Row> rows;
    private Columns chosen;
    private List<String> names = List.of();
    private int width;
    private long firstLine;
    private Row ahead;
    private Row current;

    TextTable(Input input, ReadOptions options) {
        this.file = input.name();
        this.options = options;
        LayoutDetector.Detected detected = LayoutDetector.detect(input, options);
        layout = detected.layout();
        rows = layout.rows(input.stream()).iterator();
        skipPreamble(usualWidth(detected.sample()));
    }

    String file() {
        return file;
    }

    /** All the columns. */
    int width() {
        return width;
    }

    /** Picks the columns, as {@link RowFile#choose} does. */
    int choose(List<String> columns, Optional<String> idColumn) {
        width = columns.isEmpty() ? width : Math.max(width, names.size());
        chosen = new Columns(columns, idColumn, names, width, file);
        return columns();
    }

    long line() {
        return current.line();
    }

    /** The row's id, or null if no column has been picked for it. */
    String id() {
        return chosen.id < 0
                ? null
                : chosen.id < current.fields().size() ? current.fields().get(chosen.id) : "";
    }

    private int usualWidth(List<Row> sample) {
        Map<Integer, Long> counts = sample.stream()
                .filter(layout::hasNumber)
                .collect(Collectors.groupingBy(row -> row.fields().size(), LinkedHashMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    private void skipPreamble(int usualWidth) {
        boolean headerIsDue = options.header().orElse(false);
        var skipped = new ArrayList<Row>();
        for (ahead = read(); ahead != null && options.header().orElse(true); ahead = read()) {
            boolean title =
                    ahead.fields().size() < usualWidth && isWord(ahead.fields().getFirst());
            if (LayoutDetector.DECLARATION.matcher(ahead.fields().getFirst()).matches()) {
                continue;
            } else if (headerIsDue) {
                headerIsDue = title;
            } else if (!title && !ahead.fields().stream().allMatch(field -> field.isEmpty() || isWord(field))) {
                break;
            }
            skipped.add(ahead);
        }
        if (ahead == null) {
            throw new FormatException(file, "it holds no numbers");
        }
        firstLine = ahead.line();
        width = ahead.fields().size();
        names = skipped.stream()
                .map(Row::fields)
                .filter(fields -> fields.size() >= width)
                .reduce((_, last) -> last)
                .orElse(List.of());
        // A header that is wider than the usual row is a title, unless the rows have empty cells under it.
        if (names.size() <= Math.max(usualWidth, width + ahead.emptyAtEnd())) {
            width = Math.max(width, names.size());
        }
        if (!skipped.isEmpty() && options.header().isEmpty()) {
            long from = skipped.getFirst().line();
            String lines = skipped.size() == 1
                    ? "line " + from
                    : "lines " + from + " to " + skipped.getLast().line();
            options.notes().accept(file + ": took " + lines + " as a header");
        }
    }

    private boolean isWord(String field) {
        return layout.number(field) == null && WORD.matcher(field).matches();
    }

    private Row read() {
        try {
            while (rows.hasNext()) {
                Row row = rows.next();
                if (!row.comment()) {
                    return row;
                } else if (current != null) {
                    options.notes().accept(file + ": took line " + row.line() + " as a comment");
                }
            }
            return null;
        } catch (UncheckedIOException e) {
            throw new FormatException(file, e.getCause());
        } catch (CsvParseException e) {
            throw new FormatException(
                    file,
                    e.getMessage()
                            + (e.getCause() == null ? "" : ": " + e.getCause().getMessage()));
        }
    }

    /** The number of chosen columns. */
    int columns() {
        return chosen.positions.length;
    }

    /** Moves to the next row, if there is one. */
    boolean next() {
        current = ahead;
        if (current == null) {
            return false;
        }
        // Empty fields at the end of a row have been dropped, so a short row is a fault only if it lacks a chosen
        // column.
        if (current.fields().size() > width) {
            throw ragged();
        }
        ahead = read();
        return true;
    }

    /** The number in one of the chosen columns of the row, rounded once. */
    double number(int column, DType dtype) {
        int position = chosen.positions[column];
        if (position >= current.fields().size() + current.emptyAtEnd()) {
            throw ragged();
        }
        String field = position < current.fields().size() ? current.fields().get(position) : "";
        String number = layout.number(field);
        if (number == null) {
            String fault = field.isEmpty()
                    ? " is empty"
                    : " holds " + FormatException.quote(field) + ", which is not a number";
            String header = current.line() == firstLine && options.header().isEmpty() && names.isEmpty()
                    ? "; --header yes skips a header"
                    : "";
            throw new FormatException(
                    file,
                    current.line(),
                    "column " + position + fault + header + (width > 1 ? "; --columns picks columns" : ""));
        }
        return Numbers.parse(number, dtype);
    }

    private FormatException ragged() {
        return new FormatException(
                file,
                current.line(),
                "the row has " + current.fields().size() + " fields, where line " + firstLine + " has " + width);
    }
}
