package dev.halfulp.internal.formats;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of file. */
public enum Format {
    NPY,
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

    private static final int SAMPLE_BYTES = 1 << 18;

    public static Format of(Input input) {
        String start = new String(input.peek(NpyFile.MAGIC.length()), StandardCharsets.ISO_8859_1);
        if (start.equals(NpyFile.MAGIC) || input.name().toLowerCase(Locale.ROOT).endsWith(".npy")) {
            return NPY;
        } else if (start.startsWith("PK\3\4") || start.startsWith("\u001f\u008b")) {
            throw new FormatException(
                    input.name(), "it is compressed (.npz, .xlsx, .zip or .gz); save it as .npy or .csv");
        }
        return TEXT;
    }

    /** The same for a file of rows, which may also be of the formats for vectors. */
    static Format ofRows(Input input) {
        String name = input.name().toUpperCase(Locale.ROOT);
        Format named = Stream.of(FVECS, BVECS, IVECS, LIBSVM)
                .filter(format -> name.endsWith("." + format))
                .findFirst()
                .orElseGet(() -> of(input));
        if (named != TEXT) {
            return named;
        }
        byte[] start = input.peek(SAMPLE_BYTES);
        List<String> lines = new String(start, Lines.charsetOf(start))
                .replace("\ufeff", "")
                .lines()
                .map(String::trim)
                .filter(line -> !line.isEmpty())
                .limit(20)
                .toList();
        if (lines.stream()
                .anyMatch(line -> line.matches("([^\\s:]++\\s++)?(qid:\\d++\\s++)?\\d++:[-+.\\w]++(\\s++\\d++:.*)?"))) {
            return LIBSVM;
        }
        List<List<String>> words =
                lines.stream().map(line -> List.of(line.split(" ", -1))).toList();
        boolean counted = lines.size() > 1
                && lines.getFirst().matches("\\d+ \\d+")
                && words.getFirst()
                        .getLast()
                        .equals(Integer.toString(words.get(1).size() - 1))
                && words.get(1).size() > 2;
        boolean wordFirst = !words.isEmpty()
                && words.stream()
                                        .filter(line -> !Numbers.isNumber(
                                                line.getFirst().replace(',', '.')))
                                        .count()
                                * 2
                        > words.size()
                && words.stream()
                        .limit(2)
                        .allMatch(line ->
                                line.size() > 2 && Numbers.isNumber(line.get(1)) && Numbers.isNumber(line.get(2)));
        return counted || wordFirst ? GLOVE : TEXT;
    }
}
