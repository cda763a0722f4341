package dev.halfulp.internal.ir;

/** Which element of an input array a kernel reads for the element at a row and a column. */
public enum Access {
    /** The element itself, counting row after row. */
    DENSE,
    PER_ROW,
    PER_COLUMN,
    /** The one that the input before this one names. */
    GATHERED,
    /** The same within the row, where rows lie a stride apart. */
    GATHERED_COLUMNS,
    /** The one at the same column of a row that starts where the input before this one says. */
    GATHERED_ROWS;

    public boolean needsRowAndColumn() {
        return this != DENSE && this != GATHERED;
    }

    public boolean gathers() {
        return this == GATHERED || this == GATHERED_COLUMNS || this == GATHERED_ROWS;
    }
}
