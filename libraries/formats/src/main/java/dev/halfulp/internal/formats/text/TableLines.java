package dev.halfulp.internal.formats.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.internal.formats.Text;
import dev.halfulp.internal.formats.text.TextLayout.Row;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines of a delimited text that follow its titles and its header. */
final class TableLines {
    /** The most lines that are held while the end is looked for. */
    private static final int MAX_AHEAD = 1 << 10;

    final LayoutDetector.Detected detected;
    final Preamble preamble;

    private final String file;
    private final Iterator<Row> source;
    private final Deque<Row> ahead;

    /** Whether a blank line between rows is a row, as it is where a table has one column and a null is written as nothing. */
    private final boolean blanksAreRows;

    /** The lines that a line end counts as. Python's csv module writes two on Windows. */
    private final int lineEnd;

    /** The lines ahead for which {@link #isRow} holds. */
    private int rowsAhead;

    private long nextLine;

    TableLines(Input input, ReadOptions options) {
        file = input.name();
        detected = LayoutDetector.detect(input, options);
        String start = Text.sample(input, options.charset());
        lineEnd = start.contains("\r\r\n") ? 2 : 1;
        char delimiter = detected.layout().delimiter();
        boolean padded = start.contains(delimiter + " ")
                || start.contains(" " + delimiter)
                || start.contains(" \"")
                || start.contains("\" ");
        // Cutting lines into fields takes as long as reading their numbers, so the two overlap.
        source = new ReadAhead<>(
                detected.layout()
                        .lines(Text.of(input, options.charset()), padded)
                        .iterator(),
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
        rowsAhead = (int) ahead.stream().filter(TableLines::isRow).count();
        blanksAreRows = preamble.width == 1 && options.missingIsNaN();
        nextLine = preamble.lastLine() > 0
                ? preamble.lastLine() + lineEnd
                : ahead.getFirst().line();
    }

    /** The next line, or null at the end. A blank one that is a row has no cells. */
    Row next() {
        if (ahead.isEmpty() && !readAhead()) {
            return null;
        } else if (!blanksAreRows) {
            return take();
        }
        Row row = ahead.element().line() > nextLine ? new Row(nextLine, Fields.wordsOf(""), 0, false, false) : take();
        String cell = row.fields().isEmpty() ? "" : row.fields().asTyped(0);
        nextLine = row.line()
                + lineEnd
                + (cell.indexOf('\n') < 0 && cell.indexOf('\r') < 0
                        ? 0
                        : (cell + ".").lines().count() - 1);
        return row;
    }

    private Row take() {
        rowsAhead -= isRow(ahead.element()) ? 1 : 0;
        return ahead.remove();
    }

    /** How many of the lines that are left have a field and are no comment, counted up to a limit. */
    int rowsLeft(int limit) {
        while (rowsAhead < limit && ahead.size() < MAX_AHEAD) {
            if (!readAhead()) {
                return rowsAhead;
            }
        }
        return limit;
    }

    private static boolean isRow(Row row) {
        return !row.comment() && !row.fields().isEmpty();
    }

    private boolean readAhead() {
        Row row = read();
        rowsAhead += row != null && isRow(row) ? 1 : 0;
        return row != null && ahead.add(row);
    }

    private Row read() {
        try {
            return source.hasNext() ? source.next() : null;
        } catch (UncheckedIOException e) {
            throw new FormatException(file, e.getCause());
        } catch (CsvParseException e) {
            throw new FormatException(
                    file,
                    e.getMessage()
                            + (e.getCause() == null ? "" : ": " + e.getCause().getMessage()));
        }
    }
}
