package dev.halfulp.internal.io;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/**
 * A regular file that is read into the caller's memory, by any number of threads. It is never mapped: a mapped file that another
 * process cuts short ends the JVM, and on Windows it cannot be replaced. A file that is written to while it is open is an error. One
 * that is renamed, replaced by a rename or deleted is read as it was.
 */
public final class OpenFile implements AutoCloseable {
    /** The JDK reads into the heap through a native buffer of the same size, which it keeps. */
    private static final int PIECE = 1 << 21;

    private final Path path;
    private final BasicFileAttributes original;
    private final AsynchronousFileChannel channel;
    private final long size;

    public OpenFile(Path path) throws IOException {
        this.path = path;
        original = Files.readAttributes(path, BasicFileAttributes.class);
        if (!original.isRegularFile()) {
            throw new FileSystemException(path.toString(), null, "it is not a regular file");
        }
        channel = Transfers.open(path);
        size = channel.size();
    }

    public long size() {
        return size;
    }

    /** Fills some memory, which must not be confined to a thread, with the bytes from an offset on. */
    public MemorySegment read(long offset, MemorySegment into) throws IOException {
        Objects.checkFromIndexSize(offset, into.byteSize(), size);
        for (long done = 0; done < into.byteSize(); ) {
            ByteBuffer piece =
                    into.asSlice(done, Math.min(PIECE, into.byteSize() - done)).asByteBuffer();
            int count = Transfers.read(channel, piece, offset + done);
            if (count < 0) {
                throw changed();
            }
            done += count;
        }
        requireUnchanged();
        return into;
    }

    /** Some bytes, on the heap. */
    public MemorySegment read(long offset, int length) throws IOException {
        return read(offset, MemorySegment.ofArray(new byte[length]));
    }

    /** The bytes from the first on. Closing the stream leaves the file open. */
    public InputStream stream() {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                var one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = (int) Math.min(length, size - position);
                OpenFile.this.read(position, MemorySegment.ofArray(bytes).asSlice(offset, count));
                position += count;
                return count == 0 && length > 0 ? -1 : count;
            }
        };
    }

    private void requireUnchanged() throws IOException {
        if (channel.size() != size) {
            throw changed();
        }
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            if (original.fileKey() != null
                    && original.fileKey().equals(now.fileKey())
                    && !original.lastModifiedTime().equals(now.lastModifiedTime())) {
                throw changed();
            }
        } catch (NoSuchFileException _) {
            // The file has lost its name, and keeps its contents for as long as it is open.
        }
    }

    private FileSystemException changed() {
        return new FileSystemException(path.toString(), null, "it was changed while it was being read");
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
