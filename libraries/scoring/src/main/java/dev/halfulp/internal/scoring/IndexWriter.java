package dev.halfulp.internal.scoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.halfulp.internal.io.Draft;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes a saved index in one pass, whole or not at all. The bytes do not depend on how the rows are divided into calls. */
public final class IndexWriter implements AutoCloseable {
    private final RowFormat format;

    // The block that is being filled.
    private final ByteBuffer ids;
    private final ByteBuffer scales;
    private final ByteBuffer values;
    private final ByteArrayOutputStream names = new ByteArrayOutputStream();
    private boolean named;

    private final Draft draft;
    private long size;

    private IndexWriter(Path file, RowFormat format) throws IOException {
        this.format = format;
        int rows = Block.mostRows(format);
        ids = buffer(rows * Long.BYTES);
        scales = buffer(format.cosines() ? rows * Double.BYTES : 0);
        values = buffer(Math.toIntExact(rows * format.packedBytes()));
        draft = new Draft(file, true);
    }

    public static IndexWriter create(Path file, RowFormat format, Origin origin) throws IOException {
        var writer = new IndexWriter(file, format);
        try {
            writer.begin(origin);
            return writer;
        } catch (IOException | RuntimeException | Error e) {
            writer.close();
            throw e;
        }
    }

    /** Where the bytes are until {@link #commit}. */
    public Path draft() {
        return draft.path();
    }

    private void begin(Origin origin) throws IOException {

        draft.write(buffer(IndexFormat.PREAMBLE)
                .put(IndexFormat.MAGIC.asByteBuffer())
                .putInt(IndexFormat.VERSION)
                .rewind());
        int metric = format.cosines() ? IndexFormat.COSINE : format.distances() ? IndexFormat.L2 : IndexFormat.DOT;
        var columns = new ByteArrayOutputStream();
        origin.columns().forEach(name -> writeText(columns, name));
        section(
                IndexFormat.HEAD,
                integers(
                        format.dimension(),
                        format.storage().bytes() * Byte.SIZE,
                        metric,
                        origin.sparse() ? 1 : 0,
                        origin.columns().size()),
                ByteBuffer.wrap(columns.toByteArray()));
    }

    /** Takes rows whose ids are above all before. */
    public void append(Block block) throws IOException {
        long rowBytes = format.packedBytes();
        for (int row = 0; row < block.count(); row++) {
            ids.putLong(block.ids()[row]);
            if (format.cosines()) {
                scales.putDouble(block.scales()[row]);
            }
            values.put(block.values().asSlice(row * rowBytes, rowBytes).asByteBuffer());
            writeText(names, block.name(row));
            named |= block.name(row) != null;
            if (!ids.hasRemaining()) {
                flush();
            }
        }
    }

    private void flush() throws IOException {
        int count = ids.position() / Long.BYTES;
        if (count > 0) {
            section(
                    IndexFormat.ROWS,
                    integers(count, named ? 1 : 0),
                    ids.flip(),
                    scales.flip(),
                    values.flip(),
                    ByteBuffer.wrap(named ? names.toByteArray() : new byte[0]));
        }
        size += count;
        ids.clear();
        scales.clear();
        values.clear();
        names.reset();
        named = false;
    }

    /** Ends the file and puts it in its place. */
    public void commit(long nextId) throws IOException {
        flush();
        section(
                IndexFormat.TAIL,
                buffer(2 * Long.BYTES).putLong(size).putLong(nextId).flip());
        draft.commit();
    }

    private void section(int tag, ByteBuffer... payload) throws IOException {
        var pieces = new ArrayList<>(List.of(payload));
        long length = pieces.stream().mapToLong(ByteBuffer::remaining).sum();
        pieces.addFirst(
                buffer(Integer.BYTES + Long.BYTES).putInt(tag).putLong(length).flip());
        pieces.addLast(buffer(IndexFormat.padding(length)));
        draft.write(integers(IndexFormat.checksum(
                pieces.stream().map(MemorySegment::ofBuffer).toList())));
        for (ByteBuffer piece : pieces) {
            draft.write(piece);
        }
    }

    private static void writeText(ByteArrayOutputStream out, String text) {
        byte[] bytes = text == null ? new byte[0] : text.getBytes(UTF_8);
        out.writeBytes(
                integers(text == null ? IndexFormat.NO_NAME : bytes.length).array());
        out.writeBytes(bytes);
    }

    private static ByteBuffer integers(int... values) {
        ByteBuffer bytes = buffer(values.length * Integer.BYTES);
        bytes.asIntBuffer().put(values);
        return bytes;
    }

    private static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(IndexFormat.ORDER);
    }

    /** Leaves the file as it was, unless it was committed. */
    @Override
    public void close() throws IOException {
        draft.close();
    }
}
