package dev.halfulp.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Blocking reads and writes that an interrupt does not end, as it would those of a {@link java.nio.channels.FileChannel}. */
final class Transfers {
    private Transfers() {}

    /**
     * Opens a file. On POSIX systems its transfers are blocking calls, which the caller's own thread makes, since handing each
     * to a pool would cost two switches of thread. Windows needs its pool to learn that a transfer has ended.
     */
    static AsynchronousFileChannel open(Path path, OpenOption... options) throws IOException {
        boolean posix = path.getFileSystem().supportedFileAttributeViews().contains("posix");
        return AsynchronousFileChannel.open(path, Set.of(options), posix ? new CallingThread() : null);
    }

    /** Gives the number of bytes that were read, or -1 at the end of the file. */
    static int read(AsynchronousFileChannel file, ByteBuffer into, long position) throws IOException {
        return await(file.read(into, position));
    }

    static void write(AsynchronousFileChannel file, ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            at += await(file.write(bytes, at));
        }
    }

    /** Keeps the thread's interrupt, which the JDK would clear if a completion handler ran on this thread. */
    static <T> T await(Future<T> done) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return done.get();
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
