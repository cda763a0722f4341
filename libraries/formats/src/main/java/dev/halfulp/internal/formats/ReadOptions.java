package dev.halfulp.internal.formats;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What the user has settled about a file. Whatever is absent is detected.
 *
 * @param totals whether the last row of a text sums the others
 * @param delimiter a space stands for any run of spaces and tabs
 * @param columns names, positions from 0 and inclusive ranges; empty for all
 * @param charset that of text with no byte-order mark
 * @param zeroBased whether the indices of a LIBSVM file that does not say count from 0
 * @param missingIsNaN whether an empty cell or a null is NaN, and not an error
 * @param notes told of each guess and each line that is passed over
 */
public record ReadOptions(
        Optional<Format> format,
        Optional<Boolean> header,
        Optional<Boolean> totals,
        Optional<Character> delimiter,
        Optional<Character> decimal,
        List<String> columns,
        Charset charset,
        boolean zeroBased,
        boolean missingIsNaN,
        Consumer<String> notes) {
    /** Detects everything. */
    public static ReadOptions detect(Consumer<String> notes) {
        return new ReadOptions(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                StandardCharsets.UTF_8,
                false,
                false,
                notes);
    }

    public ReadOptions withMissingAsNaN() {
        return new ReadOptions(format, header, totals, delimiter, decimal, columns, charset, zeroBased, true, notes);
    }

    public ReadOptions withFormat(Optional<Format> other) {
        return new ReadOptions(
                other, header, totals, delimiter, decimal, columns, charset, zeroBased, missingIsNaN, notes);
    }

    public ReadOptions withHeader() {
        return new ReadOptions(
                format,
                Optional.of(true),
                totals,
                delimiter,
                decimal,
                columns,
                charset,
                zeroBased,
                missingIsNaN,
                notes);
    }
}
