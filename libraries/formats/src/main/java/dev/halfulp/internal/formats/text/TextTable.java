package dev.halfulp.internal.formats.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.table.Columns;
import dev.halfulp.internal.formats.table.RowFile;
import dev.halfulp.internal.formats.text.TextLayout.Row;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Delimited text as people save it, read a row at a time. No line is passed over in silence but blanks and comments. */
public final class TextTable {
    /** How a spreadsheet's last row is labelled when it sums the others. */
    private static final Pattern TOTAL = Pattern.compile("((grand )?totals?|sum):?", Pattern.CASE_INSENSITIVE);

    /** A number whose thousands are set apart. */
    private static final Pattern GROUPED = Pattern.compile("[+-]?\\d{1,3}([,.' \u202f]\\d{3})++([.,]\\d++)?");

    private final String file;
    private final ReadOptions options;
    private final TextLayout layout;
    private final Iterator<Row> rows;
    private final Preamble preamble;
    private final Queue<Row> ahead;
    private final RangeWatch range;
    private final List<String> names;
    private final long firstLine;
    private Columns chosen;
    private int width;
    private boolean startsWithText;
    private Row current;

    public TextTable(Input input, ReadOptions options) {
        this.file = input.name();
        this.options = options;
        LayoutDetector.Detected detected = LayoutDetector.detect(input, options);
        layout = detected.layout();
        // Cutting lines into fields takes as long as reading their numbers, so the two overlap.
        rows = new ReadAhead<>(
                layout.lines(Text.of(input, options.charset())).iterator(),
                row -> row.fields().bytes());
        var empty = new ArrayList<Row>();
        preamble = new Preamble(file, options, detected, () -> {
            Row row = read();
            for (; row != null && row.fields().isEmpty(); row = read()) {
                empty.add(row);
            }
            return row;
        });
        ahead = Stream.concat(
                        preamble.following.stream(), empty.stream().filter(row -> row.line() > preamble.lastLine()))
                .sorted(Comparator.comparingLong(Row::line))
                .collect(Collectors.toCollection(ArrayDeque::new));
        range = new RangeWatch(file, options.notes());
        names = preamble.names;
        width = preamble.width;
        firstLine = preamble.first().line();
        startsWithText = preamble.firstColumnHoldsText();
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
        int labels = preamble.labelColumns();
        chosen = new Columns(columns, idColumn, names, labels, width, file);
        startsWithText |= chosen.id == 0;
        if (columns.isEmpty() && labels > (chosen.id == 0 ? 1 : 0)) {
            options.notes()
                    .accept(file + ": took "
                            + (labels == 1 ? "column 0, which has" : "columns 0-" + (labels - 1) + ", which have")
                            + " no name, as row labels; --columns 0-" + (width - 1) + " reads every column");
        }
        return columns();
    }

    /** As {@link RowFile#chooseByName}. */
    boolean chooseByName(List<String> wanted) {
        Optional<int[]> found = Columns.named(wanted, names).filter(_ -> names.size() <= width);
        found.ifPresent(positions -> {
            chosen = new Columns(positions);
            Columns.noteReordering(positions, file, options.notes());
        });
        return found.isPresent();
    }

    List<String> header() {
        return names;
    }

    List<String> columnNames() {
        return names.size() == width
                ? IntStream.of(chosen.positions).mapToObj(names::get).toList()
                : List.of();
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

    /** The next line, or null at the end. */
    private Row read() {
        try {
            return rows.hasNext() ? rows.next() : null;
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
        Row previous = current;
        current = nextLine();
        while (current != null && current.comment() && !hasTheShapeOfARow(current)) {
            if (current.line() > firstLine) {
                options.notes().accept(file + ": took line " + current.line() + " as a comment");
            }
            current = nextLine();
        }
        if (current == null) {
            if (previous != null
                    && !previous.fields().isEmpty()
                    && TOTAL.matcher(previous.fields().getFirst()).matches()) {
                options.notes()
                        .accept(file + ": took line " + previous.line()
                                + " as data, but it may be a row of totals; if so, remove it");
            }
            return false;
        }
        // Empty fields at the end of a row have been dropped, so a short row is a fault only if it lacks a chosen
        // column.
        if (current.fields().size() > width) {
            throw ragged();
        }
        return true;
    }

    /** A line of empty cells is blank, unless it may be a row of missing values whose result is known only by its place. */
    private Row nextLine() {
        while (true) {
            Row row = ahead.isEmpty() ? read() : ahead.remove();
            if (row == null || !row.fields().isEmpty()) {
                return row;
            } else if (options.missingIsNaN() && row.cells() >= width && chosen.id < 0) {
                options.notes().accept(file + ": took line " + row.line() + " as a row whose values are all missing");
                return row;
            }
        }
    }

    /** Whether a line that starts with {@code #} has text where the rows have their ids, and numbers where they have those. */
    private boolean hasTheShapeOfARow(Row line) {
        List<String> fields = line.fields();
        List<String> first = preamble.first().fields();
        return line.line() == firstLine
                || (startsWithText
                        && fields.size() <= width
                        && fields.size() + line.emptyAtEnd() >= first.size()
                        && IntStream.of(chosen.positions)
                                .allMatch(k -> options.missingIsNaN()
                                        ? k < line.cells()
                                        : k < fields.size() && layout.number(fields.get(k)) != null)
                        && IntStream.range(1, Math.min(fields.size(), first.size()))
                                .noneMatch(k -> layout.number(first.get(k)) != null && preamble.isWord(fields.get(k))));
    }

    /** What the row has in one of the chosen columns. */
    String field(int column) {
        int position = chosen.positions[column];
        if (position >= current.cells()) {
            throw ragged();
        }
        return position < current.fields().size() ? current.fields().get(position) : "";
    }

    /** The same, with a point for any decimal comma. */
    String spelledPlainly(int column) {
        return Objects.requireNonNullElse(layout.number(field(column)), field(column));
    }

    /** The number there, rounded once. */
    double number(int column, DType dtype) {
        double value =
                layout.decimal() == '.' ? current.fields().parseDigits(chosen.positions[column], dtype) : Double.NaN;
        if (Double.isNaN(value)) {
            return otherNumber(column, dtype);
        } else if (range.mayNotFit(value)) {
            range.check(field(column), value, dtype, current.line());
        }
        return value;
    }

    /** The same for whatever is not plain digits with a decimal point. */
    private double otherNumber(int column, DType dtype) {
        int position = chosen.positions[column];
        String field = field(column);
        String number = layout.number(field);
        if (number == null) {
            boolean missing = TextLayout.isMissing(field);
            if (missing && options.missingIsNaN()) {
                return Double.NaN;
            } else if (Numbers.isTruthValue(field)) {
                return field.equalsIgnoreCase("true") ? 1 : 0;
            } else if (GROUPED.matcher(field).matches()) {
                throw new FormatException(
                        file,
                        current.line(),
                        "column " + position + " holds " + FormatException.quote(field)
                                + "; save the numbers without marks between their thousands, or pass --decimal if that marks decimals");
            }
            String fault = field.isEmpty()
                    ? " is empty"
                    : " holds " + FormatException.quote(field) + ", which is not a number" + Text.adviceFor(field);
            String header = current.line() == firstLine && options.header().isEmpty() && names.isEmpty()
                    ? "; --header yes skips a header"
                    : "";
            throw new FormatException(
                    file,
                    current.line(),
                    "column " + position + fault + header + (width > 1 ? "; --columns picks columns" : "")
                            + (missing ? "; --missing nan reads it as NaN" : ""));
        }
        return range.parse(number, dtype, current.line());
    }

    private FormatException ragged() {
        return new FormatException(
                file,
                current.line(),
                "the row has " + current.fields().size() + " fields, where line " + firstLine + " has " + width);
    }
}
