package dev.halfulp.internal.ir;

/**
 * Which element of an array a kernel takes for the element at a row and a column. The last axis of a kernel's elements gives the
 * columns, and the others give the rows.
 */
public enum Access {
    /** The element at the same position, in row-major order. */
    DENSE,
    /** The element whose index is the row's number. */
    PER_ROW,
    /** The element whose index is the column's number. */
    PER_COLUMN,
    /** The element at the position that the input before this one holds. */
    GATHERED,
    /** By the array's layout, in which the elements of a row are neighbours. No stride is negative. */
    RUNS,
    /** By the array's layout, which has one element for each row. No stride is negative. */
    SPREAD,
    /** By the array's layout, which has any strides. */
    STRIDED,
    /** By the array's layout, which has a mask. */
    MASKED,
    /** At the position in a layout of one element for each row, plus what the input before this one holds. */
    GATHERED_COLUMNS,
    /** At the position in a layout whose rows are neighbours, plus what the input before this one holds for the row. */
    GATHERED_ROWS;

    public boolean needsRowAndColumn() {
        return this != DENSE && this != GATHERED;
    }

    public boolean hasLayout() {
        return needsRowAndColumn() && this != PER_ROW && this != PER_COLUMN;
    }

    /** Whether all elements of a row read the same element of the array. */
    public boolean isPerRow() {
        return this == PER_ROW || this == SPREAD;
    }

    public boolean gathers() {
        return this == GATHERED || this == GATHERED_COLUMNS || this == GATHERED_ROWS;
    }
}
