package dev.halfulp.internal.formats.table;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.ArraySource;
import dev.halfulp.internal.formats.NdArray;
import java.util.List;
import java.util.Optional;

/** An open file of numbers. They are read once the type to round them to is known. */
public interface ArrayFile {
    /** The type that the file's numbers have if the user names none. Booleans have none, and take that of other files. */
    Optional<DType> naturalType();

    /** The names in the header of the columns that will be read, or none. */
    default List<String> columnNames() {
        return List.of();
    }

    /** Puts the columns in the order of another table's, if the two have the same names. Call it before reading. */
    default void alignWith(List<String> names) {}

    NdArray read(DType dtype);

    /** The numbers in a type. A format that can be read by parts is read only on demand, and its input must stay open. */
    default ArraySource source(DType dtype) {
        return read(dtype);
    }
}
