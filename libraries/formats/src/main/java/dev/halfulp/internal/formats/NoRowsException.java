package dev.halfulp.internal.formats;

/** A text has a header at most. As a part of a folder it is empty, and by itself it is a fault. */
public final class NoRowsException extends FormatException {
    private static final long serialVersionUID = 1;

    public NoRowsException(String file, String cause) {
        super(file, cause);
    }
}
