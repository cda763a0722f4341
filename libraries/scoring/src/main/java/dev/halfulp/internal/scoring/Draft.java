package dev.halfulp.internal.scoring;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A hidden file that takes another's place by one rename, once it is on the disk. The other is never written into, so neither a
 * crash nor a process that has it mapped sees a mixture.
 */
final class Draft implements AutoCloseable {
    /** As many as Linux follows. */
    private static final int MAX_LINKS = 40;

    final Path path;
    private final Path target;
    private final FileChannel channel;

    /** A symbolic link is followed, whether or not a file is there yet. */
    Draft(Path file) throws IOException {
        Path followed = file.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(followed); links++) {
            if (links == MAX_LINKS) {
                throw new FileSystemException(file.toString(), null, "too many levels of symbolic links");
            }
            followed = followed.resolveSibling(Files.readSymbolicLink(followed));
        }
        target = followed;
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new FileSystemException(file.toString(), null, "it is not a regular file");
        } else if (!Files.isDirectory(target.getParent())) {
            throw new FileSystemException(file.toString(), null, "its folder does not exist");
        } else if (!Files.isWritable(target.getParent()) || (Files.exists(target) && !Files.isWritable(target))) {
            throw new FileSystemException(file.toString(), null, "permission denied");
        }
        path = target.resolveSibling(
                ".halfulp-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        channel = FileChannel.open(path, CREATE_NEW, WRITE);
    }

    /** Takes on the permissions of the file that it will replace, and its owner where that is allowed. */
    void inheritAccess() throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        if (view != null && Files.exists(target)) {
            PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
            view.setPermissions(old.permissions());
            try {
                view.setGroup(old.group());
                view.setOwner(old.owner());
            } catch (FileSystemException _) {
                // Only root can give a file away.
            }
        }
    }

    void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    void commit() throws IOException {
        channel.force(true);
        channel.close();
        Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel folder = FileChannel.open(target.getParent())) {
            folder.force(true);
        } catch (IOException _) {
            // Not every system can flush a folder. The file is whole, and the rename reaches the disk in its own time.
        }
    }

    /** Deletes the draft, unless it was committed. */
    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            Files.deleteIfExists(path);
        }
    }
}
