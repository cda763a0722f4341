package dev.halfulp.internal.formats.parquet;

import dev.halfulp.internal.formats.Bytes;
import dev.hardwood.InputFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;

/**
 * The library's view of a file. What it reads lies off the heap, where no collection copies it. The library never says when it has
 * finished with a range, so the reader says which part of the file it has passed, and that memory is used again.
 */
final class PageSource implements InputFile {
    /** Memory that holds the bytes up to an offset. */
    private record Lent(MemorySegment memory, long end) {}

    private final String name;
    private final Bytes contents;
    private final List<Lent> lent = new ArrayList<>();

    /** By size. */
    private final TreeMap<Long, Queue<MemorySegment>> free = new TreeMap<>();

    PageSource(String name, Bytes contents) {
        this.name = name;
        this.contents = contents;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long length() {
        return contents.size();
    }

    /** The library would go on asking for no bytes for ever, if a page claims to reach past its column. */
    @Override
    public ByteBuffer readRange(long offset, int length) throws IOException {
        if (length <= 0 || length > contents.size() - offset) {
            throw new IOException("a page is longer than its column");
        }
        MemorySegment memory = take(length);
        ByteBuffer bytes = contents.read(offset, memory.asSlice(0, length)).asByteBuffer();
        synchronized (this) {
            lent.add(new Lent(memory, offset + length));
        }
        return bytes;
    }

    /** Sizes are rounded up by at most an eighth, so that few different ones occur. */
    private synchronized MemorySegment take(int length) {
        long step = Math.max(Integer.highestOneBit(length) / 8, 1);
        long size = Math.ceilDiv(length, step) * step;
        Map.Entry<Long, Queue<MemorySegment>> fitting = free.ceilingEntry(size);
        if (fitting == null || fitting.getKey() > 2 * size) {
            return Arena.ofAuto().allocate(size);
        }
        MemorySegment memory = fitting.getValue().remove();
        if (fitting.getValue().isEmpty()) {
            free.remove(fitting.getKey());
        }
        return memory;
    }

    /** Takes back the memory of every range that lies wholly below an offset. The library must have decoded all pages there. */
    synchronized void releaseBelow(long offset) {
        for (Lent range : lent) {
            if (range.end() <= offset) {
                free.computeIfAbsent(range.memory().byteSize(), _ -> new ArrayDeque<>())
                        .add(range.memory());
            }
        }
        lent.removeIf(range -> range.end() <= offset);
    }

    @Override
    public void open() {}

    @Override
    public void close() {}
}
