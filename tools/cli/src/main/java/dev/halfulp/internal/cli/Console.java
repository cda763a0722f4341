package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.WholeFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/** Where a command speaks: results go to {@code out}, and all else to {@code err}. */
record Console(OutputStream out, PrintStream err, Queue<String> remarks) {
    private static final int MAX_REMARKS = 20;
    private static final int FILE_KIND = 0xf000;
    private static final int PIPE = 0x1000;

    /** Whatever reads the results, such as {@code head}, has seen enough. That is no failure to report. */
    static final class ReaderGone extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    Console(OutputStream out, PrintStream err) {
        this(out, err, new ArrayBlockingQueue<>(MAX_REMARKS));
    }

    /** Keeps something to say once the command has succeeded, since a failure is one line. */
    void remark(String message) {
        // A file that is named twice, or read twice, has its remarks made once.
        if (!remarks.contains(message)) {
            remarks.offer(message);
        }
    }

    void sayRemarks() {
        remarks.forEach(this::note);
        if (remarks.size() == MAX_REMARKS) {
            note("there may be more like these");
        }
    }

    void print(String text) {
        write(stream -> stream.write(text.getBytes(UTF_8)));
    }

    void write(WholeFile.Contents contents) {
        try {
            contents.writeTo(out);
            out.flush();
        } catch (IOException e) {
            throw outputIsAPipe() ? new ReaderGone() : new FormatException("standard output", e);
        }
    }

    /** The system's own words for a broken pipe depend on the language. */
    private static boolean outputIsAPipe() {
        try {
            return ((int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_KIND) == PIPE;
        } catch (IOException | UnsupportedOperationException _) {
            return false;
        }
    }

    /** Says something on one line. */
    void note(String message) {
        err.println("halfulp: " + message.strip().replaceAll("\\s*\\R\\s*", " ").replaceAll("\\p{Cc}", "?"));
    }
}
