package dev.halfulp.internal.formats;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What the user has settled about a file. Whatever is absent is detected.
 *
 * @param delimiter a space stands for any run of spaces and tabs
 * @param columns names, positions from 0 and inclusive ranges; empty for all
 * @param notes told of each guess and each line that is passed over
 */
public record ReadOptions(
        Optional<Format> format,
        Optional<Boolean> header,
        Optional<Character> delimiter,
        Optional<Character> decimal,
        List<String> columns,
        Consumer<String> notes) {
    /** Detects everything. */
    public static ReadOptions detect(Consumer<String> notes) {
        return new ReadOptions(
                Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), List.of(), notes);
    }
}
