package dev.halfulp.internal.formats;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.internal.io.GrowingSegment;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A file, a folder, a pipe or standard input, opened for reading once. */
public final class Input implements AutoCloseable {
    /** The name of standard input. */
    public static final String STANDARD = "-";

    private static final int PIECE = 1 << 20;

    private final String name;
    private final Path path;
    private final BufferedInputStream stream;

    private Input(String name, Path path, InputStream stream) {
        this.name = name;
        this.path = path;
        this.stream = stream == null ? null : new BufferedInputStream(stream);
    }

    public static Input open(String name) {
        if (name.equals(STANDARD)) {
            return new Input("standard input", null, System.in);
        }
        Path path = Path.of(name);
        if (Files.isDirectory(path)) {
            return new Input(name, null, null);
        }
        try {
            // The channel behind Files.newInputStream seeks, which a named pipe cannot.
            return Files.isRegularFile(path) || !Files.exists(path)
                    ? new Input(name, path, Files.newInputStream(path))
                    : new Input(name, null, new FileInputStream(name));
        } catch (IOException e) {
            throw new FormatException(name, e);
        }
    }

    public String name() {
        return name;
    }

    /** The path, unless it is that of a pipe or a folder. */
    public Optional<Path> file() {
        return Optional.ofNullable(path);
    }

    /** All the bytes, on the heap. */
    public byte[] readAllBytes() throws IOException {
        return stream().readAllBytes();
    }

    public boolean isFolder() {
        return stream == null;
    }

    InputStream stream() {
        if (isFolder()) {
            throw new FormatException(name, "it is a folder, not a file");
        }
        return stream;
    }

    /** The first bytes, which stay to be read. */
    public byte[] peek(int count) {
        try {
            stream().mark(count);
            byte[] bytes = stream.readNBytes(count);
            stream.reset();
            return bytes;
        } catch (IOException e) {
            throw new FormatException(name, e);
        }
    }

    /** All the bytes. A file is mapped, and a pipe is copied. */
    public MemorySegment contents() {
        try {
            if (path != null) {
                try (FileChannel file = FileChannel.open(path)) {
                    return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), Arena.ofAuto());
                }
            }
            var all = new GrowingSegment();
            for (byte[] piece = stream().readNBytes(PIECE); piece.length > 0; piece = stream.readNBytes(PIECE)) {
                long offset = all.extend(piece.length);
                MemorySegment.copy(piece, 0, all.room(), JAVA_BYTE, offset, piece.length);
            }
            return all.contents();
        } catch (IOException e) {
            throw new FormatException(name, e);
        }
    }

    @Override
    public void close() {
        try {
            if (!isFolder()) {
                stream.close();
            }
        } catch (IOException e) {
            throw new FormatException(name, e);
        }
    }
}
