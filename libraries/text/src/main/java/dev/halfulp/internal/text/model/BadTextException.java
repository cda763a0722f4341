package dev.halfulp.internal.text.model;

/** One of a call's texts cannot be used. Its cause says why. */
public final class BadTextException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /** The text's place in the call, by which a command finds its row. */
    public final int index;

    BadTextException(int index, IllegalArgumentException cause) {
        super("text " + index + ": " + cause.getMessage(), cause);
        this.index = index;
    }
}
