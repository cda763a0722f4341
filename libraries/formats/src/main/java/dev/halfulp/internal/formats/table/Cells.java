package dev.halfulp.internal.formats.table;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.onnx.table.Categories;
import java.util.function.Supplier;

/** The cells of one row, for a reader that wants them in several types. */
public interface Cells {
    /** A cell, rounded once to a type. */
    double number(int column, DType dtype);

    /** Puts some neighbouring cells into an array, each rounded once. */
    default void floats(int first, int count, float[] into, int at) {
        for (int k = 0; k < count; k++) {
            into[at + k] = (float) number(first + k, DType.F32);
        }
    }

    /** A cell as it was typed or stored, which is empty for a null. */
    String text(int column);

    /** Whether a cell has no value. Parquet tells that from a text of no characters. */
    default boolean isMissing(int column) {
        return text(column).isEmpty();
    }

    /** A cell as the string that a model was trained with. */
    default String category(int column, Categories known) {
        return text(column);
    }

    /** A cell as {@link Numbers#parseWhole} reads it. */
    default long integer(int column) {
        return Numbers.parseWhole(text(column));
    }

    /** The file, and the line or row there. It stays valid when a cursor moves on. */
    Supplier<String> place();
}
