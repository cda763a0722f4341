package dev.halfulp.internal.formats.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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

    private long nextLine;

    TableLines(Input input, ReadOptions options) {
        file = input.name();
        detected = LayoutDetector.detect(input, options);
        lineEnd = new String(input.peek(1 << 10), ISO_8859_1).contains("\r\r\n") ? 2 : 1;
        // Cutting lines into fields takes as long as reading their numbers, so the two overlap.
        source = new ReadAhead<>(
                detected.layout().lines(Text.of(input, options.charset())).iterator(),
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
            return ahead.remove();
        }
        Row row = ahead.element().line() > nextLine
                ? new Row(nextLine, Fields.wordsOf(""), 0, false, false)
                : ahead.remove();
        String cell = row.fields().isEmpty() ? "" : row.fields().asTyped(0);
        nextLine = row.line()
                + lineEnd
                + (cell.indexOf('\n') < 0 && cell.indexOf('\r') < 0
                        ? 0
                        : (cell + ".").lines().count() - 1);
        return row;
    }

    /** How many of the lines that are left have a field and are no comment, counted up to a limit. */
    int rowsLeft(int limit) {
        int count = 0;
        for (Iterator<Row> rows = ahead.iterator(); count < limit && rows.hasNext(); ) {
            count += isRow(rows.next()) ? 1 : 0;
        }
        while (count < limit && ahead.size() < MAX_AHEAD && readAhead()) {
            count += isRow(ahead.getLast()) ? 1 : 0;
        }
        return ahead.size() < MAX_AHEAD ? count : limit;
    }

    private static boolean isRow(Row row) {
        return !row.comment() && !row.fields().isEmpty();
    }

    private boolean readAhead() {
        Row row = read();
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
