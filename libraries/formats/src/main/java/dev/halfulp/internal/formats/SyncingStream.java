package dev.halfulp.internal.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Writes to a file while another thread forces what has been written to the disk, so that little is left to wait for. */
final class SyncingStream extends OutputStream {
    private static final long STRETCH = 8 << 20;

    private final FileChannel file;
    private final OutputStream out;
    private FutureTask<Void> pending;
    private long unforced;

    SyncingStream(FileChannel file) {
        this.file = file;
        this.out = Channels.newOutputStream(file);
    }

    @Override
    public void write(int value) throws IOException {
        out.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
        unforced += length;
        if (unforced >= STRETCH && (pending == null || pending.isDone())) {
            awaitPending();
            unforced = 0;
            pending = new FutureTask<>(() -> {
                file.force(false);
                return null;
            });
            Thread.ofPlatform().daemon().name("halfulp-sync").start(pending);
        }
    }

    /** Returns once everything is on the disk. */
    void sync() throws IOException {
        file.force(false);
        awaitPending();
    }

    /** The system reports a failure to write only once, so none may be dropped. */
    private void awaitPending() throws IOException {
        try {
            if (pending != null) {
                pending.get();
            }
        } catch (ExecutionException e) {
            throw new IOException(e.getCause().getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }
}
