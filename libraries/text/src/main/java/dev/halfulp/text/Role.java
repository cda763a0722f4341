package dev.halfulp.text;

/** The side of a search that a text is on. Some models put a different prompt before each. */
public enum Role {
    /** A text to be found. */
    DOCUMENT,
    /** A text to search with. */
    QUERY
}
