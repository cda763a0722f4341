package dev.halfulp.internal.formats;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.halfulp.internal.io.Draft;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a file whole or not at all. */
public final class WholeFile {
    /** What goes into a file. */
    public interface Contents {
        void writeTo(OutputStream out) throws IOException;
    }

    private static final int PIECE = 1 << 17;

    private static final int LONGEST_WRITE = 1 << 30;

    /** The stream of a regular file. */
    private static final class Buffered extends BufferedOutputStream {
        private final Draft draft;

        Buffered(Draft draft) {
            super(draft, PIECE);
            this.draft = draft;
        }
    }

    private WholeFile() {}

    /** Writes some memory to any stream. A regular file's takes what is off the heap without a copy. */
    public static void append(OutputStream out, MemorySegment bytes) throws IOException {
        long size = bytes.byteSize();
        if (out instanceof Buffered file && bytes.isNative()) {
            file.flush();
            for (long done = 0; done < size; done += LONGEST_WRITE) {
                file.draft.write(bytes.asSlice(done, Math.min(LONGEST_WRITE, size - done))
                        .asByteBuffer());
            }
            return;
        }
        for (long done = 0; done < size; done += PIECE) {
            out.write(bytes.asSlice(done, Math.min(PIECE, size - done)).toArray(ValueLayout.JAVA_BYTE));
        }
    }

    /** Refuses a path that cannot be written, so that no work is done for nothing. */
    public static void requireWritable(Path path) {
        try {
            Draft.requireWritable(path);
        } catch (IOException e) {
            throw new FormatException(path.toString(), e);
        }
    }

    /** Writes beside the file and then renames. An existing file keeps its owner and permissions, and a link stays a link. */
    public static void write(Path path, Contents contents) {
        requireWritable(path);
        try {
            if (!Draft.isSpecial(path)) {
                replace(path, contents);
                return;
            }
            // A pipe or a device cannot be replaced.
            try (OutputStream out = Files.newOutputStream(path)) {
                contents.writeTo(out);
            }
        } catch (IOException e) {
            throw new FormatException(path.toString(), e);
        }
    }

    private static void replace(Path path, Contents contents) throws IOException {
        try (var draft = new Draft(path, false)) {
            // This covers an interrupt from the terminal.
            draft.path().toFile().deleteOnExit();
            var out = new Buffered(draft);
            contents.writeTo(out);
            out.flush();
            if (draft.wouldChangeIdentity()) {
                overwrite(path, draft.path());
            } else {
                draft.commit();
            }
        }
    }

    /** Copies a finished draft into a file. What lies past the old end goes first, so that a full disk harms nothing. */
    private static void overwrite(Path target, Path finished) throws IOException {
        try (FileChannel draft = FileChannel.open(finished);
                FileChannel file = FileChannel.open(target, WRITE)) {
            long old = file.size();
            try {
                copy(draft, old, draft.size(), file);
            } catch (IOException e) {
                file.truncate(old);
                throw e;
            }
            copy(draft, 0, Math.min(old, draft.size()), file);
            file.truncate(draft.size()).force(false);
        }
    }

    private static void copy(FileChannel source, long from, long to, FileChannel target) throws IOException {
        for (long at = from; at < to; ) {
            at += source.transferTo(at, to - at, target.position(at));
        }
    }
}
