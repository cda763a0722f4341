package dev.halfulp.internal.formats;

import dev.halfulp.DType;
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

    /** Tells a file's format by its first bytes, unless the options name it. */
    static ArrayFile of(Input input, ReadOptions options) {
        return switch (options.format().orElseGet(() -> Format.of(input))) {
            case NPY -> NpyFile.open(input, options);
            case CSV, TSV, TEXT -> {
                if (options.format().isEmpty()) {
                    ForeignFormats.refuse(input, options.charset());
                }
                yield new TableArray(new TextRows(new TextTable(input, options)), options);
            }
            case PARQUET -> new TableArray(new ParquetRows(input, options), options);
            default ->
                throw new FormatException(
                        input.name(),
                        "an array is read from npy, parquet, csv, tsv or text; only knn and predict read the other formats");
        };
    }
}
