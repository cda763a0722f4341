package dev.halfulp.internal.text.tokenizer;

/** The first stage of a tokeniser, which rewrites the text. */
interface Normalizer {
    String apply(String text);

    /** Whether a text that begins with a character still counts as beginning where the original does. */
    default boolean keepsStart(String character) {
        return !apply(character).isEmpty();
    }
}
