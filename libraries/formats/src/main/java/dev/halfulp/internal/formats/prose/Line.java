package dev.halfulp.internal.formats.prose;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * A record of delimited text, which may span lines.
 *
 * @param cells null where a cell is empty and has no quotes
 */
record Line(long number, List<String> cells) {
    /** A noncharacter of Unicode, as the delimiter of a file that has none. */
    static final String NO_DELIMITER = "\uffff";

    private static final char NO_QUOTE = '\ufffe';

    static Iterator<Line> read(Reader text, String delimiter, boolean quotes) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(quotes ? '"' : NO_QUOTE)
                .skipEmptyLines(false)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(new Handler(), text)
                .iterator();
    }

    /** The cells up to the last that is not null. */
    int width() {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1) == null) {
            width--;
        }
        return width;
    }

    /** The cells as the names of columns. */
    List<String> names() {
        return cells.stream().map(cell -> Objects.toString(cell, "").strip()).toList();
    }

    private static final class Handler extends AbstractBaseCsvCallbackHandler<Line> {
        private List<String> cells = List.of();

        @Override
        protected void handleBegin(long line) {
            cells = new ArrayList<>();
        }

        @Override
        protected void handleField(int index, char[] buffer, int offset, int size, boolean quoted) {
            cells.add(size == 0 && !quoted ? null : new String(buffer, offset, size));
        }

        @Override
        protected Line buildRecord() {
            return new Line(getStartingLineNumber(), cells);
        }
    }
}
