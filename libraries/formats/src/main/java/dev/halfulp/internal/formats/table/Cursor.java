package dev.halfulp.internal.formats.table;

/** Goes through the chosen columns of a file a row at a time. */
public interface Cursor extends Cells {
    /** Moves to the next row, if there is one. */
    boolean next();

    /** The row's id, or null if the rows have none. */
    String id();
}
