package dev.halfulp.internal.formats;

import java.nio.charset.StandardCharsets;

/** The kinds of file. */
public enum Format {
    NPY,

    PARQUET,
    /** Delimited text. The delimiter is detected, since spreadsheets write semicolons into such files too. */
    CSV,
    /** Text delimited by tabs. */
    TSV,
    /** Another name for {@link #CSV}. */
    TEXT,

    /** JSON Lines: an object or an array on each line. */
    JSONL,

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

        String start = new String(input.peek(NPY_MAGIC.length()), StandardCharsets.ISO_8859_1);

        if (start.equals(NPY_MAGIC)) {
            return NPY;
        } else if (start.startsWith("PAR1\25") || input.hasExtension("parquet")) {
            return PARQUET;
        }
        return input.hasExtension("npy") ? NPY : TEXT;
    }
}
