package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.WholeFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** Where a command speaks: results go to {@code out}, and all else to {@code err}. */
record Console(OutputStream out, PrintStream err) {
    void print(String text) {
        write(stream -> stream.write(text.getBytes(UTF_8)));
    }

    void write(WholeFile.Contents contents) {
        try {
            contents.writeTo(out);
            out.flush();
        } catch (IOException e) {
            throw new FormatException("standard output", e);
        }
    }

    /** Says something on one line. */
    void note(String message) {
        err.println("halfulp: " + message.strip().replaceAll("\\s*\\R\\s*", " ").replaceAll("\\p{Cc}", "?"));
    }
}
