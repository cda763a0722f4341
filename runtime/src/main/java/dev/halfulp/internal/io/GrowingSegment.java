package dev.halfulp.internal.io;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Memory off the heap for data whose size is not known ahead. It can be used again, which costs far less than new memory. */
public final class GrowingSegment {
    private MemorySegment room = MemorySegment.NULL;
    private long size;

    /** Gives a few segments in turn, each emptied, for chunks of which no more than that many are in use at once. */
    public static Supplier<GrowingSegment> ring(int count) {
        var ring = new ArrayDeque<>(
                Stream.generate(GrowingSegment::new).limit(count).toList());
        return () -> {
            ring.add(ring.remove());
            ring.getLast().size = 0;
            return ring.getLast();
        };
    }

    /** Adds some bytes of any value at the end, and gives their offset in {@link #room}. */
    public long extend(long bytes) {
        if (size + bytes > room.byteSize()) {
            room = Arena.ofAuto()
                    .allocate(Math.max(size + bytes, 2 * size), Long.BYTES)
                    .copyFrom(contents());
        }
        size += bytes;
        return size - bytes;
    }

    /** Adds some bytes of any value at the end, and gives them. They move if more are added. */
    public MemorySegment append(long bytes) {
        long offset = extend(bytes);
        return room.asSlice(offset, bytes);
    }

    public MemorySegment room() {
        return room;
    }

    public MemorySegment contents() {
        return room.asSlice(0, size);
    }
}
