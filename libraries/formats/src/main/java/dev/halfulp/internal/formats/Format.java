package dev.halfulp.internal.formats;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The kinds of file. */
public enum Format {
    NPY,
    /** A file, or a folder of them. */
    PARQUET,
    /** Delimited text. The delimiter is detected, since spreadsheets write semicolons into such files too. */
    CSV,
    /** Text delimited by tabs. */
    TSV,
    /** The same as {@link #CSV}. */
    TEXT,
    FVECS,
    BVECS,
    IVECS,
    LIBSVM,
    GLOVE,
    /** As text. It is read as GloVe is. */
    WORD2VEC;

    public static final String NPY_MAGIC = "\u0093NUMPY";

    /** Whether a file is {@link #NPY} or {@link #PARQUET}, or else {@link #TEXT}. */
    public static Format of(Input input) {
        if (input.isFolder()) {
            return PARQUET;
        }
        String start = new String(input.peek(NPY_MAGIC.length()), StandardCharsets.ISO_8859_1);
        String name = input.name().toLowerCase(Locale.ROOT);
        if (start.equals(NPY_MAGIC)) {
            return NPY;
        } else if (start.startsWith("PAR1\25") || name.endsWith(".parquet")) {
            return PARQUET;
        }
        return name.endsWith(".npy") ? NPY : TEXT;
    }
}
