package dev.halfulp.internal.toolchain;

/** A tool is missing, or has refused its input. */
public final class ToolException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ToolException(String message) {
        super(message);
    }
}
