package dev.halfulp.internal.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A hidden file that takes another's place by one rename, once it is on the disk. The other is never written into, so neither a
 * crash nor a reader sees a mixture. It takes on the other's permissions, and its owner where that is allowed. Closing a draft that
 * has not been committed deletes it.
 */
public final class Draft extends OutputStream {
    /** The most symbolic links that are followed, which is the limit of Linux. */
    private static final int MAX_LINKS = 40;

    /** After this many bytes another thread forces them to the disk, so that little is left to wait for at the end. */
    private static final long STRETCH = 8 << 20;

    private final Path target;
    private final Path path;
    private final AsynchronousFileChannel channel;
    private final boolean durable;
    private CompletableFuture<Void> forcing = CompletableFuture.completedFuture(null);
    private long size;
    private long forced;

    /**
     * Starts a draft for a file, which need not exist.
     *
     * @param durable whether even a file that replaces nothing must be on the disk when {@link #commit} returns
     */
    public Draft(Path file, boolean durable) throws IOException {
        target = requireWritable(file);
        boolean replaces = Files.exists(target);
        if (replaces && !Files.isRegularFile(target)) {
            throw new FileSystemException(file.toString(), null, "it is not a regular file");
        }
        this.durable = durable || replaces;
        path = target.resolveSibling(
                ".halfulp-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        channel = Transfers.open(path, CREATE_NEW, WRITE);
        try {
            inheritAccess();
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Refuses a path that cannot be written. It gives where its symbolic links lead, whether or not a file is there yet. */
    public static Path requireWritable(Path file) throws IOException {
        Path target = file.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MAX_LINKS) {
                throw new FileSystemException(file.toString(), null, "too many levels of symbolic links");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        if (Files.isDirectory(target)) {
            throw new FileSystemException(file.toString(), null, "it is a folder, not a file");
        } else if (!Files.isDirectory(target.getParent())) {
            throw new FileSystemException(file.toString(), null, "its folder does not exist");
        } else if ((Files.exists(file) && !Files.isWritable(file))
                || (!isSpecial(file) && !Files.isWritable(target.getParent()))) {
            throw new FileSystemException(file.toString(), null, "permission denied");
        }
        return target;
    }

    /** Whether a path is that of a pipe or a device, which cannot be replaced. */
    public static boolean isSpecial(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file);
    }

    private void inheritAccess() throws IOException {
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

    /** Whether a rename would part the file from its other names, or give it another owner. */
    public boolean wouldChangeIdentity() throws IOException {
        return Files.exists(target)
                && target.getFileSystem().supportedFileAttributeViews().contains("unix")
                && !Files.readAttributes(target, "unix:uid,gid,nlink")
                        .equals(Files.readAttributes(path, "unix:uid,gid,nlink"));
    }

    /** Where the bytes are until {@link #commit}. */
    public Path path() {
        return path;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        write(ByteBuffer.wrap(bytes, offset, length));
    }

    public void write(ByteBuffer bytes) throws IOException {
        long position = size;
        size += bytes.remaining();
        Transfers.write(channel, bytes, position);
        if (durable && size - forced >= STRETCH && forcing.isDone()) {
            // The system reports a failure to write only once, so none may be dropped.
            Transfers.await(forcing);
            forced = size;
            forcing = CompletableFuture.runAsync(
                    this::forceData, Thread.ofPlatform().daemon().name("halfulp-sync")::start);
        }
    }

    private void forceData() {
        try {
            channel.force(false);
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }

    /** Puts the draft in the file's place. */
    public void commit() throws IOException {
        if (durable) {
            channel.force(true);
            Transfers.await(forcing);
        }
        channel.close();
        Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
        if (durable) {
            try (var folder = AsynchronousFileChannel.open(target.getParent())) {
                folder.force(true);
            } catch (IOException _) {
                // Not every system can flush a folder. The file is whole, and the rename reaches the disk in its own
                // time.
            }
        }
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            Files.deleteIfExists(path);
        }
    }
}
