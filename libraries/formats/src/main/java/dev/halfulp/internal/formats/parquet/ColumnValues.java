package dev.halfulp.internal.formats.parquet;

import dev.halfulp.DType;

/** The values of one column, a batch at a time. A row has one value, or a list of them. Rows count from the first that has not been passed. */
interface ColumnValues {
    String name();

    /** The rows that are at hand. There is one at least, which the file's footer must have promised. */
    int rowsAhead();

    void pass(int count);

    boolean isList();

    /** The number of values in a row, or -1 if it has a null in place of a list. */
    int length(int row);

    boolean isNull(int row, int element);

    /** A value that is not null, rounded once. */
    double number(int row, int element, DType dtype);

    /** A value that is not null. A whole number has no point, and every digit. */
    String text(int row, int element);

    /**
     * Rounds some elements of the first rows into a matrix of floats, as {@link #number} does, but faster.
     *
     * @return whether it has; it may leave alone any types and nulls that it has no quick way for
     */
    boolean copyFloats(int count, int element, int elements, boolean nullIsNaN, float[] into, int at, int stride);
}
