package dev.halfulp.internal.formats.table;

import java.util.function.Supplier;

/** Goes through the chosen columns of a file a row at a time. */
public interface Cursor extends Cells {
    /** Moves to the next row, if there is one. */
    boolean next();

    /** How many rows, from this one on, {@link #floatsOfRows} can give at once. Their positions follow each other. */
    default int rowsAtHand() {
        return 1;
    }

    /** Puts some neighbouring cells of this row and of the next into an array, row after row. The cursor stays at this row. */
    default void floatsOfRows(int rows, int first, int count, float[] into, int at) {
        floats(first, count, into, at);
    }

    /** One of the row's chosen ids, or null if the file has a null there. It may hold bytes that could not be decoded. */
    String id(int index);

    default boolean hasId(int index) {
        return id(index) != null;
    }

    /** An id that is not null, of a column for which {@link RowFile#holdsLongs} is true. */
    default long integerId(int index) {
        return Long.parseLong(id(index));
    }

    /** What stands before the row's position in a message, such as {@code "rows.csv, line "}. */
    String source();

    /** The number of the row's line, or of the row. */
    long position();

    @Override
    default Supplier<String> place() {
        String source = source();
        long position = position();
        return () -> source + position;
    }
}
