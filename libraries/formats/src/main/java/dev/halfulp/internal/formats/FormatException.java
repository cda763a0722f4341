package dev.halfulp.internal.formats;

import dev.halfulp.internal.onnx.table.ColumnNames;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** A file cannot be read or written. The message names the file and the cause. */
public class FormatException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public FormatException(String file, String cause) {
        super(file + ": " + cause);
    }

    public FormatException(String file, long line, String cause) {
        this(file + ", line " + line, cause);
    }

    public FormatException(String file, IOException cause) {
        super(file + ": " + reason(cause), cause);
    }

    /** Quotes what a file holds, cut short and with nothing that a terminal would act on. */
    public static String quote(String text) {
        return ColumnNames.quote(text);
    }

    private static String reason(IOException cause) {
        return switch (cause) {
            case NoSuchFileException _ -> "no such file or folder";
            case EOFException _ -> "it is truncated";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> Objects.toString(cause.getMessage(), cause.toString());
        };
    }
}
