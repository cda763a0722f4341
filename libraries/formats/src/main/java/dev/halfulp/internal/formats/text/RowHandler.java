package dev.halfulp.internal.formats.text;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import dev.halfulp.internal.formats.text.TextLayout.Row;
import java.util.Arrays;

/** Strips the cells that FastCSV finds, and makes a row of them. A comment becomes one field, its {@code #} included. */
final class RowHandler extends AbstractBaseCsvCallbackHandler<Row> {
    private static final int MAX_LENGTH = 1 << 29;

    /** Whether the delimiter is a run of spaces and tabs, so that no field is empty. */
    private final boolean spaced;

    private char[] text = new char[256];
    private int length;

    /** As {@link Fields} has them. */
    private int[] bounds = new int[32];

    private int count;

    private boolean firstQuoted;
    private boolean allQuoted;

    RowHandler(boolean spaced) {
        this.spaced = spaced;
    }

    @Override
    protected void handleBegin(long line) {
        length = 0;
        count = 0;
        firstQuoted = false;
        allQuoted = true;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int size, boolean quoted) {
        int start = offset;
        int end = offset + size;
        while (start < end && Fields.isSpace(buffer[start])) {
            start++;
        }
        while (start < end && Fields.isSpace(buffer[end - 1])) {
            end--;
        }
        firstQuoted |= quoted && index == 0;
        allQuoted &= quoted || size == 0;
        if (spaced) {
            addWords(buffer, start, end);
        } else {
            add(buffer, offset, offset + size);
            bounds[count - 2] += start - offset;
            bounds[count - 1] -= offset + size - end;
        }
    }

    /** FastCSV has cut the line at its spaces only. A cell with no tab stays whole, since any spaces in it were quoted. */
    private void addWords(char[] buffer, int start, int end) {
        boolean hasTab = false;
        for (int at = start; at < end; at++) {
            hasTab |= buffer[at] == '\t';
        }
        int from = start;
        for (int at = hasTab ? start : end; at <= end; at++) {
            if (at == end || Fields.isSpace(buffer[at])) {
                if (at > from) {
                    add(buffer, from, at);
                }
                from = at + 1;
            }
        }
    }

    @Override
    protected void handleComment(char[] buffer, int offset, int size) {
        char[] line = ("#" + new String(buffer, offset, size)).toCharArray();
        add(line, 0, line.length);
    }

    private void add(char[] buffer, int start, int end) {
        if (length + end - start >= text.length || count + 2 > bounds.length) {
            grow(length + end - start + 1);
        }
        System.arraycopy(buffer, start, text, length, end - start);
        bounds[count++] = length;
        length += end - start;
        bounds[count++] = length;
        // This parts the spaces after a cell from those before the next.
        text[length++] = ',';
    }

    private void grow(int characters) {
        if (Math.max(characters, count) > MAX_LENGTH) {
            throw new CsvParseException("the row is too long");
        }
        text = Arrays.copyOf(text, Math.max(text.length, 2 * characters));
        bounds = Arrays.copyOf(bounds, Math.max(bounds.length, 2 * (count + 2)));
    }

    @Override
    protected Row buildRecord() {
        int kept = count;
        while (kept > 0 && bounds[kept - 1] == bounds[kept - 2]) {
            kept -= 2;
        }
        return new Row(
                getStartingLineNumber(),
                new Fields(Arrays.copyOf(text, length), Arrays.copyOf(bounds, kept), true),
                (count - kept) / 2,
                getRecordType() == RecordType.COMMENT,
                firstQuoted && (!allQuoted || count == 2));
    }
}
