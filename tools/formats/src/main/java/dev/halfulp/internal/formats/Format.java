package dev.halfulp.internal.formats;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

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

    /** Whether a file is {@link #NPY} or {@link #PARQUET}, or else {@link #TEXT}. */
    public static Format of(Input input) {
        if (input.isFolder()) {
            return PARQUET;
        }
        String start = new String(input.peek(NpyFile.MAGIC.length()), StandardCharsets.ISO_8859_1);
        String name = input.name().toLowerCase(Locale.ROOT);
        if (start.equals(NpyFile.MAGIC)) {
            return NPY;
        } else if (start.startsWith("PAR1\25") || name.endsWith(".parquet")) {
            return PARQUET;
        }
        return name.endsWith(".npy") ? NPY : TEXT;
    }

    /** The same for a file of rows, which may also be of the formats for vectors. */
    static Format ofRows(Input input, Charset charset) {
        String name = input.name().toUpperCase(Locale.ROOT);
        Format named = Stream.of(FVECS, BVECS, IVECS, LIBSVM)
                .filter(format -> name.endsWith("." + format))
                .findFirst()
                .orElseGet(() -> of(input));
        if (named != TEXT) {
            return named;
        }
        ForeignFormats.refuse(input, charset);
        List<String> lines = Text.sample(input, charset)
                .lines()
                .map(String::trim)
                .filter(line -> !line.isEmpty())
                .limit(20)
                .toList();
        if (lines.stream()
                .anyMatch(line ->
                        line.matches("([^\\s:]++\\s++)?(qid:\\d++\\s++)?\\d++:[-+.\\w]++(\\s++(\\d++:|#).*)?"))) {
            return LIBSVM;
        }
        return WordRows.looksLike(lines) ? GLOVE : TEXT;
    }
}
