package dev.halfulp.internal.formats.text;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Numbers;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import java.util.RandomAccess;

/** The fields of a line as places in its text, so that reading a number makes no string. */
final class Fields extends AbstractList<String> implements RandomAccess {
    static final char NO_BREAK_SPACE = '\u00a0';

    private final char[] text;

    /** The start and the end of each field in turn. */
    private final int[] bounds;

    /** Whether a no-break space is read as a plain one. */
    private final boolean plainSpaces;

    Fields(char[] text, int[] bounds, boolean plainSpaces) {
        this.text = text;
        this.bounds = bounds;
        this.plainSpaces = plainSpaces;
    }

    /** What lies between the spaces and tabs of a line. */
    static Fields wordsOf(String line) {
        var bounds = new int[line.length() / 4 + 2];
        int count = 0;
        for (int at = 0; at < line.length(); at++) {
            int start = at;
            while (at < line.length() && line.charAt(at) != ' ' && line.charAt(at) != '\t') {
                at++;
            }
            if (at > start) {
                bounds = count + 2 > bounds.length ? Arrays.copyOf(bounds, 2 * count) : bounds;
                bounds[count++] = start;
                bounds[count++] = at;
            }
        }
        return new Fields(line.toCharArray(), Arrays.copyOf(bounds, count), false);
    }

    @Override
    public int size() {
        return bounds.length / 2;
    }

    @Override
    public String get(int position) {
        Objects.checkIndex(position, size());
        var field = new String(text, bounds[2 * position], bounds[2 * position + 1] - bounds[2 * position]);
        return plainSpaces ? field.replace(NO_BREAK_SPACE, ' ') : field;
    }

    /** A cell of a table with the spaces around it. */
    String asTyped(int position) {
        int start = bounds[2 * position];
        int end = bounds[2 * position + 1];
        while (start > 0 && isSpace(text[start - 1])) {
            start--;
        }
        while (end < text.length && isSpace(text[end])) {
            end++;
        }
        return new String(text, start, end - start);
    }

    static boolean isSpace(char character) {
        return (character <= ' ' || character > '~')
                && (character == NO_BREAK_SPACE || Character.isWhitespace(character));
    }

    /** About the memory that it holds. */
    long bytes() {
        return 128 + (long) Character.BYTES * text.length + (long) Integer.BYTES * bounds.length;
    }

    /** The same with the first few fields, and the text between them, as one. */
    Fields joinFirst(int count) {
        int[] joined = Arrays.copyOfRange(bounds, 2 * (count - 1), bounds.length);
        joined[0] = bounds[0];
        return new Fields(text, joined, plainSpaces);
    }

    /** As {@link Numbers#parseDigits}, and NaN for a position beyond the last field. */
    double parseDigits(int position, DType dtype) {
        return position < size()
                ? Numbers.parseDigits(text, bounds[2 * position], bounds[2 * position + 1], dtype)
                : Double.NaN;
    }
}
