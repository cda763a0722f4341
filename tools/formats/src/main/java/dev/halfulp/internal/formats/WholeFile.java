package dev.halfulp.internal.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file whole or not at all. */
public final class WholeFile {
    /** What goes into a file. */
    public interface Contents {
        void writeTo(OutputStream out) throws IOException;
    }

    private WholeFile() {}

    /** Refuses a path that cannot be written, so that no work is done for nothing. */
    public static void requireWritable(Path path) {
        Path folder = path.toAbsolutePath().getParent();
        if (Files.isDirectory(path)) {
            throw new FormatException(path.toString(), "it is a folder, not a file");
        } else if (!Files.isDirectory(folder)) {
            throw new FormatException(path.toString(), "its folder does not exist");
        } else if (!Files.isWritable(Files.exists(path) ? path : folder)) {
            throw new FormatException(path.toString(), "permission denied");
        }
    }

    /** Writes beside the file and then renames. An existing file keeps its permissions, and a link stays a link. */
    public static void write(Path path, Contents contents) {
        requireWritable(path);
        try {
            if (!Files.exists(path) || Files.isRegularFile(path)) {
                replace(Files.exists(path) ? path.toRealPath() : path, contents);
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

    private static void replace(Path target, Contents contents) throws IOException {
        Path draft = target.resolveSibling(
                ".halfulp-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        // This covers an interrupt from the terminal.
        draft.toFile().deleteOnExit();
        try {
            try (FileChannel file = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                if (Files.exists(target)
                        && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                }
                contents.writeTo(Channels.newOutputStream(file));
                file.force(false);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
