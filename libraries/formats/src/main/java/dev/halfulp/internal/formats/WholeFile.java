package dev.halfulp.internal.formats;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file whole or not at all. */
public final class WholeFile {
    /** What goes into a file. */
    public interface Contents {
        void writeTo(OutputStream out) throws IOException;
    }

    /** As many as Linux follows. */
    private static final int MAX_LINKS = 40;

    private WholeFile() {}

    /** Refuses a path that cannot be written, so that no work is done for nothing. */
    public static void requireWritable(Path path) {
        Path folder = destination(path).getParent();
        if (Files.isDirectory(path)) {
            throw new FormatException(path.toString(), "it is a folder, not a file");
        } else if (!Files.isDirectory(folder)) {
            throw new FormatException(path.toString(), "its folder does not exist");
        } else if (!Files.isWritable(Files.exists(path) ? path : folder)) {
            throw new FormatException(path.toString(), "permission denied");
        }
    }

    /** Writes beside the file and then renames. An existing file keeps its owner and permissions, and a link stays a link. */
    public static void write(Path path, Contents contents) {
        requireWritable(path);
        try {
            if (!Files.exists(path) || Files.isRegularFile(path)) {
                replace(destination(path), contents);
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

    /** Where a path's symbolic links lead, whether or not a file is there yet. */
    private static Path destination(Path path) {
        Path target = path.toAbsolutePath();
        try {
            for (int links = 0; Files.isSymbolicLink(target); links++) {
                if (links == MAX_LINKS) {
                    throw new FormatException(path.toString(), "too many levels of symbolic links");
                }
                target = target.resolveSibling(Files.readSymbolicLink(target));
            }
            return target;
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
            try (FileChannel file = FileChannel.open(draft, CREATE_NEW, READ, WRITE)) {
                if (!Files.exists(target)) {
                    contents.writeTo(Channels.newOutputStream(file));
                } else if (takesThePlaceOf(target, draft)) {
                    // Were the power to fail, the old contents must not be gone before the new ones are on the disk.
                    var out = new SyncingStream(file);
                    contents.writeTo(out);
                    out.sync();
                } else {
                    contents.writeTo(Channels.newOutputStream(file));
                    overwrite(target, file);
                    return;
                }
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Gives a draft the permissions and the owner of a file, and says whether renaming would then keep all that it has. */
    private static boolean takesThePlaceOf(Path target, Path draft) throws IOException {
        if (!target.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            return true;
        }
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        try {
            for (String id : List.of("unix:gid", "unix:uid")) {
                if (!Files.getAttribute(draft, id).equals(Files.getAttribute(target, id))) {
                    Files.setAttribute(draft, id, Files.getAttribute(target, id), LinkOption.NOFOLLOW_LINKS);
                }
            }
        } catch (FileSystemException _) {
            // Only root can give a file away.
            return false;
        }
        return (int) Files.getAttribute(target, "unix:nlink") == 1;
    }

    /** Copies a finished draft into a file. What lies past the old end goes first, so that a full disk harms nothing. */
    private static void overwrite(Path target, FileChannel draft) throws IOException {
        try (FileChannel file = FileChannel.open(target, WRITE)) {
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
