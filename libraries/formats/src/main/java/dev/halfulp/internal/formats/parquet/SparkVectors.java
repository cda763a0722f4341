package dev.halfulp.internal.formats.parquet;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Numbers;
import java.util.List;
import java.util.stream.IntStream;

/** A column of Spark's ML vectors, which it stores as a struct. A dense one has only values, and a sparse one a size and indices too. */
record SparkVectors(String file, String name, ColumnValues size, ColumnValues indices, ColumnValues values)
        implements ColumnValues {
    /** The fields of the struct. */
    static final List<String> FIELDS = List.of("type", "size", "indices", "values");

    @Override
    public int rowsAhead() {
        return Math.min(size.rowsAhead(), Math.min(indices.rowsAhead(), values.rowsAhead()));
    }

    @Override
    public void pass(int count) {
        size.pass(count);
        indices.pass(count);
        values.pass(count);
    }

    @Override
    public boolean isList() {
        return true;
    }

    /** It also checks that a sparse vector is well formed. */
    @Override
    public int length(int row) {
        if (indices.length(row) < 0) {
            return values.length(row);
        }
        int length = size.isNull(row, 0) ? -1 : (int) size.number(row, 0, DType.F64);
        boolean valid = length >= 0 && indices.length(row) == values.length(row);
        for (int k = 0; valid && k < indices.length(row); k++) {
            valid = index(row, k) > (k == 0 ? -1 : index(row, k - 1)) && index(row, k) < length;
        }
        if (!valid) {
            throw new FormatException(
                    file,
                    "column " + FormatException.quote(name)
                            + " holds a Spark vector whose indices do not fit its size or its values");
        }
        return length;
    }

    private int index(int row, int entry) {
        return (int) indices.number(row, entry, DType.F64);
    }

    /** Where an element is among the stored values, or -1 if a sparse vector leaves it out. */
    private int entryOf(int row, int element) {
        if (indices.length(row) < 0) {
            return element;
        }
        for (int low = 0, high = indices.length(row); low < high; ) {
            int middle = (low + high) >>> 1;
            if (index(row, middle) == element) {
                return middle;
            } else if (index(row, middle) < element) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return -1;
    }

    @Override
    public boolean isNull(int row, int element) {
        return values.length(row) < 0;
    }

    @Override
    public double number(int row, int element, DType dtype) {
        int entry = entryOf(row, element);
        return entry < 0 ? 0 : values.number(row, entry, dtype);
    }

    @Override
    public String text(int row, int element) {
        return Numbers.printPlain(number(row, element, DType.F64), DType.F64);
    }

    @Override
    public boolean copyFloats(
            int count, int element, int elements, boolean nullIsNaN, float[] into, int at, int stride) {
        return IntStream.range(0, count).allMatch(row -> indices.length(row) < 0)
                && values.copyFloats(count, element, elements, nullIsNaN, into, at, stride);
    }
}
