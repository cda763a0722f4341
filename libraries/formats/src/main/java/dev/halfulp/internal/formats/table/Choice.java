package dev.halfulp.internal.formats.table;

import java.util.stream.IntStream;

/**
 * The columns of a file that are read.
 *
 * @param positions where each is among the file's
 * @param widths the values that a row has in each
 * @param ids where the columns of ids are
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Choice(int[] positions, int[] widths, int[] ids) {
    /** The values in a row. */
    public int width() {
        return IntStream.of(widths).sum();
    }

    /** For each of a row's values, the position of its column. */
    public int[] columnOfEach() {
        return IntStream.range(0, positions.length)
                .flatMap(k -> IntStream.range(0, widths[k]).map(_ -> positions[k]))
                .toArray();
    }

    /** For each of a row's values, its place in its column's list, or 0. */
    public int[] elementOfEach() {
        return IntStream.of(widths).flatMap(width -> IntStream.range(0, width)).toArray();
    }
}
