package dev.halfulp.internal.scoring;

import static dev.halfulp.internal.scoring.Payload.INT;
import static dev.halfulp.internal.scoring.Payload.LONG;
import static dev.halfulp.internal.scoring.Payload.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.DType;
import dev.halfulp.internal.io.GrowingSegment;
import dev.halfulp.internal.io.OpenFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** A saved index that has been checked from end to end. Its blocks are read again as they are asked for. */
public final class IndexReader implements Iterable<Block>, AutoCloseable {
    /** Leaves room for any number of adds before an id overflows. */
    private static final long MAX_ID = 1L << 62;

    private final Path path;
    private final OpenFile file;
    private final Supplier<GrowingSegment> scratch = GrowingSegment.ring(1);

    /** Where each section of rows starts. */
    private final List<Long> blocks = new ArrayList<>();

    private final RowFormat format;
    private final Origin origin;
    private final long nextId;
    private long size;
    private long lastId = -1;

    /** Where the next section starts. */
    private long at = IndexFormat.PREAMBLE;

    /**
     * Opens a file.
     *
     * @throws FileSystemException naming the file, if it is no index, or is cut short, damaged or of a later version
     */
    public static IndexReader open(Path path) throws IOException {
        var file = new OpenFile(path);
        IndexReader reader = null;
        try {
            checkKind(path, file.read(0, (int) Math.min(file.size(), IndexFormat.PREAMBLE)));
            reader = new IndexReader(path, file);
            return reader;
        } catch (Payload.Malformed e) {
            throw damaged(path, e);
        } finally {
            if (reader == null) {
                file.close();
            }
        }
    }

    private static FileSystemException damaged(Path path, Payload.Malformed fault) {
        return new FileSystemException(path.toString(), null, "it is truncated or damaged: " + fault.getMessage());
    }

    private static void checkKind(Path path, MemorySegment file) throws FileSystemException {
        long known = Math.min(file.byteSize(), IndexFormat.MAGIC.byteSize());
        if (MemorySegment.mismatch(file, 0, known, IndexFormat.MAGIC, 0, known) >= 0) {
            throw new FileSystemException(path.toString(), null, "it is not a halfulp index, or its start is damaged");
        }
        require(file.byteSize() >= IndexFormat.PREAMBLE, "it has only " + file.byteSize() + " bytes");
        long version = Integer.toUnsignedLong(file.get(INT, known));
        if (version > IndexFormat.VERSION) {
            throw new FileSystemException(
                    path.toString(),
                    null,
                    "it is an index of version " + version + ", and this release reads up to version "
                            + IndexFormat.VERSION + "; it needs a newer halfulp, or is damaged");
        }
        require(version > 0 && file.get(INT, known + Integer.BYTES) == 0, "its version is not valid");
    }

    private IndexReader(Path path, OpenFile file) throws IOException {
        this.path = path;
        this.file = file;
        var head = new Payload(section(IndexFormat.HEAD));
        format = readFormat(head);
        origin = readOrigin(head, format.dimension());
        while (header(at).get(INT, Integer.BYTES) == IndexFormat.ROWS) {
            blocks.add(at);
            checkRows(new Payload(section(IndexFormat.ROWS)));
        }
        var tail = new Payload(section(IndexFormat.TAIL));
        long[] totals = tail.longs(2);
        tail.end();
        require(totals[0] == size, "it declares " + totals[0] + " rows, and has " + size);
        nextId = totals[1];
        require(nextId > lastId && nextId <= MAX_ID, "its next id is " + nextId);
        require(at == file.size(), "other bytes follow its end");
    }

    private MemorySegment header(long offset) throws IOException {
        require(file.size() - offset >= IndexFormat.SECTION_HEADER, "it ends early, at byte " + file.size());
        return file.read(offset, IndexFormat.SECTION_HEADER);
    }

    /** The payload of the next section, which lasts until another is read. */
    private MemorySegment section(int expected) throws IOException {
        MemorySegment payload = section(at, expected, scratch.get());
        at += IndexFormat.SECTION_HEADER + payload.byteSize() + IndexFormat.padding(payload.byteSize());
        return payload;
    }

    private MemorySegment section(long offset, int expected, GrowingSegment memory) throws IOException {
        MemorySegment header = header(offset);
        long start = offset + IndexFormat.SECTION_HEADER;
        long length = header.get(LONG, 2 * Integer.BYTES);
        String section = "the section at byte " + offset;
        require(
                length >= 0 && length <= file.size() - start - IndexFormat.padding(length),
                section + " runs past its end");
        MemorySegment padded = file.read(start, memory.append(length + IndexFormat.padding(length)));
        require(
                IndexFormat.checksum(List.of(header.asSlice(Integer.BYTES), padded)) == header.get(INT, 0),
                section + " fails its checksum");
        require(header.get(INT, Integer.BYTES) == expected, section + " is out of place");
        return padded.asSlice(0, length);
    }

    private static RowFormat readFormat(Payload head) {
        int dimension = head.integer(1, RowFormat.MAX_DIMENSION, "its dimension");
        int bits = head.integer(Short.SIZE, Float.SIZE, "the size of its elements");
        require(bits == Short.SIZE || bits == Float.SIZE, "the size of its elements is " + bits);
        int metric = head.integer(IndexFormat.DOT, IndexFormat.L2, "its metric");
        return new RowFormat(
                dimension,
                bits == Short.SIZE ? DType.F16 : DType.F32,
                metric == IndexFormat.COSINE,
                metric == IndexFormat.L2);
    }

    private static Origin readOrigin(Payload head, int dimension) {
        boolean sparse = head.integer(0, 1, "its field of flags") == 1;
        int count = head.integer(0, dimension, "its number of column names");
        require(count == 0 || count == dimension, "it names only some columns");
        var columns = new ArrayList<String>();
        while (columns.size() < count) {
            columns.add(head.text());
            require(columns.getLast() != null, "it names only some columns");
        }
        head.end();
        return new Origin(List.copyOf(columns), sparse);
    }

    /** A checksum finds damage. These rules also hold a file from another writer to what a scan relies on. */
    private void checkRows(Payload rows) {
        int count = rows.integer(1, Block.mostRows(format), "the number of rows in a block");
        boolean named = rows.integer(0, 1, "the field of flags of a block") == 1;
        for (long id : rows.longs(count)) {
            require(id > lastId, "its ids do not rise");
            lastId = id;
        }
        for (double scale : rows.doubles(format.cosines() ? count : 0)) {
            require(scale >= 0 && Double.isFinite(scale), "a row's scale is negative or not finite");
        }
        require(isFinite(rows.take(count * format.packedBytes())), "a row is not finite");
        for (int row = 0; named && row < count; row++) {
            rows.name();
        }
        rows.end();
        size += count;
    }

    /** Adding 1 to an exponent carries into the sign bit only if it is all ones. That tests a whole word of elements at once. */
    private boolean isFinite(MemorySegment values) {
        boolean halves = format.storage() == DType.F16;
        long exponents = halves ? 0x7c00_7c00_7c00_7c00L : 0x7f80_0000_7f80_0000L;
        long ones = exponents & ~(exponents << 1);
        int words = (int) (values.byteSize() / Long.BYTES);
        long rest = 0;
        for (long k = values.byteSize() - 1; k >= (long) words * Long.BYTES; k--) {
            rest = rest << Byte.SIZE | Byte.toUnsignedLong(values.get(JAVA_BYTE, k));
        }
        long sums = (rest & exponents) + ones;
        for (int k = 0; k < words; k++) {
            sums |= (values.getAtIndex(LONG, k) & exponents) + ones;
        }
        return (sums & ~exponents) == 0;
    }

    public RowFormat format() {
        return format;
    }

    public Origin origin() {
        return origin;
    }

    public long size() {
        return size;
    }

    long nextId() {
        return nextId;
    }

    /** Each block lasts until the next is taken. */
    @Override
    public Iterator<Block> iterator() {
        return blocks(scratch);
    }

    /** The blocks, each in memory that a supplier gives. A failure to read is an {@link UncheckedIOException}. */
    public Iterator<Block> blocks(Supplier<GrowingSegment> memory) {
        return blocks.stream().map(offset -> read(offset, memory.get())).iterator();
    }

    private Block read(long offset, GrowingSegment memory) {
        try {
            return decode(section(offset, IndexFormat.ROWS, memory));
        } catch (Payload.Malformed e) {
            throw new UncheckedIOException(damaged(path, e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Block decode(MemorySegment section) {
        var rows = new Payload(section);
        MemorySegment start = rows.take(2 * Integer.BYTES);
        int count = start.getAtIndex(INT, 0);
        long[] ids = rows.longs(count);
        double[] scales = format.cosines() ? rows.doubles(count) : null;
        MemorySegment values = rows.take(count * format.packedBytes());
        String[] names = start.getAtIndex(INT, 1) == 0 ? null : new String[count];
        for (int row = 0; names != null && row < count; row++) {
            names[row] = rows.text();
        }
        return new Block(format, ids, scales, values, names);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
