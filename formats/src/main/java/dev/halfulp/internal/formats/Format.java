package dev.halfulp.internal.formats;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The kinds of file. */
public enum Format {
    NPY,
    /** Delimited text. The delimiter is detected, since spreadsheets write semicolons into such files too. */
    CSV,
    /** Text delimited by tabs. */
    TSV,
    /** The same as {@link #CSV}. */
    TEXT;

    static Format of(Input input) {
        String start = new String(input.peek(NpyFile.MAGIC.length()), StandardCharsets.ISO_8859_1);
        if (start.equals(NpyFile.MAGIC) || input.name().toLowerCase(Locale.ROOT).endsWith(".npy")) {
            return NPY;
        } else if (start.startsWith("PK\3\4") || start.startsWith("\u001f\u008b")) {
            throw new FormatException(
                    input.name(), "it is compressed (.npz, .xlsx, .zip or .gz); save it as .npy or .csv");
        }
        return TEXT;
    }
}
