package dev.halfulp.internal.formats;

import dev.halfulp.DType;

/** An open file of numbers. They are read once the type to round them to is known. */
public interface ArrayFile {
    /** The type that the file's numbers have if the user names none. */
    DType naturalType();

    NdArray read(DType dtype);

    /** Tells a file's format by its first bytes, unless the options name it. */
    static ArrayFile of(Input input, ReadOptions options) {
        return switch (options.format().orElseGet(() -> Format.of(input))) {
            case NPY -> NpyFile.open(input, options);
            case CSV, TSV, TEXT -> new TextArray(input, options);
            default ->
                throw new FormatException(
                        input.name(),
                        "an array is read from npy, csv, tsv or text; only knn and predict read the other formats");
        };
    }
}
