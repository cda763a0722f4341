package dev.halfulp.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Blocking reads and writes that an interrupt does not end, as it would those of a {@link java.nio.channels.FileChannel}. */
final class Transfers implements CompletionHandler<Integer, CompletableFuture<Integer>> {
    private static final Transfers HANDLER = new Transfers();

    private Transfers() {}

    /** Gives the number of bytes that were read, or -1 at the end of the file. */
    static int read(AsynchronousFileChannel file, ByteBuffer into, long position) throws IOException {
        var done = new CompletableFuture<Integer>();
        file.read(into, position, done, HANDLER);
        return await(done);
    }

    static void write(AsynchronousFileChannel file, ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            var done = new CompletableFuture<Integer>();
            file.write(bytes, at, done, HANDLER);
            at += await(done);
        }
    }

    static <T> T await(CompletableFuture<T> done) throws IOException {
        try {
            return done.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        }
    }

    @Override
    public void completed(Integer count, CompletableFuture<Integer> done) {
        done.complete(count);
    }

    @Override
    public void failed(Throwable failure, CompletableFuture<Integer> done) {
        done.completeExceptionally(failure);
    }
}
