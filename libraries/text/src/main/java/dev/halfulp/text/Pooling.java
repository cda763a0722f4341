package dev.halfulp.text;

/** How the vectors of a text's tokens become one. */
public enum Pooling {
    /** Their mean. */
    MEAN("mean"),
    /** That of the first token. */
    CLS("cls"),
    /** That of the last token. */
    LAST("lasttoken"),
    /** Their maximum, element by element. */
    MAX("max");

    /** What sentence-transformers calls it. */
    final String mode;

    Pooling(String mode) {
        this.mode = mode;
    }
}
