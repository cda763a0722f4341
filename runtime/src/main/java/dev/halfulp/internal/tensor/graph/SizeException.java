package dev.halfulp.internal.tensor.graph;

/** A size that is too small for what it meets. A front end may know a better way to say so. */
public final class SizeException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /** The size that is too small. */
    public final long size;

    SizeException(String message, long size) {
        super(message);
        this.size = size;
    }
}
