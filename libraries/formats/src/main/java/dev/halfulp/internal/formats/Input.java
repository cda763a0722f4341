package dev.halfulp.internal.formats;

import dev.halfulp.internal.io.Draft;
import dev.halfulp.internal.io.GrowingSegment;
import dev.halfulp.internal.io.OpenFile;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

/** A file, a folder, a pipe or standard input, opened for reading once. What is compressed with gzip is unpacked as it is read. */
public final class Input implements AutoCloseable {
    /** The name of standard input. */
    public static final String STANDARD = "-";

    private static final int PIECE = 1 << 18;
    private static final byte[] GZIP_START = {0x1f, (byte) 0x8b, 8};

    private final String name;

    /** Null unless it is a regular file. */
    private final OpenFile file;

    /** Null for a folder. */
    private BufferedInputStream stream;

    /** Whether the first bytes have been looked at, and whether they were those of gzip. */
    private boolean examined;

    private boolean compressed;

    private final List<Input> parts = new ArrayList<>();

    private Input(String name, OpenFile file, InputStream bytes) {
        this.name = name;
        this.file = file;
        stream = bytes == null ? null : new BufferedInputStream(bytes, PIECE);
    }

    public static Input open(String name) {
        if (name.equals(STANDARD)) {
            return new Input("standard input", null, System.in);
        }
        Path path = Path.of(name);
        try {
            if (Files.isDirectory(path)) {
                return new Input(name, null, null);
            } else if (Draft.isSpecial(path)) {
                // The channel behind Files.newInputStream seeks, which a named pipe cannot.
                return new Input(name, null, new FileInputStream(name));
            }
            var file = new OpenFile(path);
            return new Input(name, file, file.stream());
        } catch (IOException e) {
            throw new FormatException(name, e);
        }
    }

    public String name() {
        return name;
    }

    /** Whether the name ends in a point and an extension, in any letter case and before any {@code .gz}. */
    public boolean hasExtension(String extension) {
        String lower = name.toLowerCase(Locale.ROOT);
        String end = "." + extension.toLowerCase(Locale.ROOT);
        return lower.endsWith(end) || lower.endsWith(end + ".gz");
    }

    /** The path, if it is that of a regular file that is not compressed. */
    public Optional<Path> file() {
        return isSeekable() ? Optional.of(Path.of(name)) : Optional.empty();
    }

    private boolean isSeekable() {
        if (file != null) {
            stream();
        }
        return file != null && !compressed;
    }

    /** All the bytes, on the heap. */
    public byte[] readAllBytes() throws IOException {
        return stream().readAllBytes();
    }

    public boolean isFolder() {
        return stream == null;
    }

    /** The first call waits for the first bytes of a pipe. */
    public InputStream stream() {
        if (isFolder()) {
            throw new FormatException(name, "it is a folder, not a file");
        } else if (!examined) {
            examined = true;
            compressed = Arrays.equals(peek(GZIP_START.length), GZIP_START);
            try {
                stream = compressed ? new BufferedInputStream(new GZIPInputStream(stream, PIECE), PIECE) : stream;
            } catch (IOException e) {
                throw new FormatException(name, e);
            }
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

    /** The bytes in any order, for as long as this is open. A pipe or a compressed file is first copied to memory. */
    public Bytes contents() {
        if (isSeekable()) {
            return new FileBytes(name, file);
        }
        try {
            var all = new GrowingSegment();
            for (byte[] piece = stream().readNBytes(PIECE); piece.length > 0; piece = stream.readNBytes(PIECE)) {
                all.append(piece.length).copyFrom(MemorySegment.ofArray(piece));
            }
            return new MemoryBytes(all.contents());
        } catch (IOException e) {
            throw new FormatException(name, e);
        }
    }

    private record FileBytes(String name, OpenFile file) implements Bytes {
        @Override
        public long size() {
            return file.size();
        }

        @Override
        public MemorySegment read(long offset, MemorySegment into) {
            try {
                return file.read(offset, into);
            } catch (IOException e) {
                throw new FormatException(name, e);
            }
        }
    }

    private record MemoryBytes(MemorySegment all) implements Bytes {
        @Override
        public long size() {
            return all.byteSize();
        }

        @Override
        public MemorySegment read(long offset, MemorySegment into) {
            return into.copyFrom(all.asSlice(offset, into.byteSize()));
        }

        @Override
        public MemorySegment readFrom(long offset) {
            return all.asSlice(offset);
        }
    }

    /** Takes a part of a folder, to be closed with it. */
    public void alsoClose(Input part) {
        parts.add(part);
    }

    @Override
    public void close() {
        parts.forEach(Input::close);
        try (OpenFile _ = file) {
            if (!isFolder()) {
                stream.close();
            }
        } catch (IOException e) {
            throw new FormatException(name, e);
        }
    }
}
