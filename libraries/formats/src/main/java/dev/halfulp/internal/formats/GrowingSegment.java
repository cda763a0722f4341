package dev.halfulp.internal.formats;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Memory off the heap for data whose size is not known ahead. */
public final class GrowingSegment {
    private MemorySegment room = Arena.ofAuto().allocate(1 << 12, Long.BYTES);
    private long size;

    /** Adds some bytes at the end, and gives their offset in {@link #room}. */
    public long extend(long bytes) {
        if (size + bytes > room.byteSize()) {
            room = Arena.ofAuto().allocate(2 * (size + bytes), Long.BYTES).copyFrom(room);
        }
        size += bytes;
        return size - bytes;
    }

    public MemorySegment room() {
        return room;
    }

    public MemorySegment contents() {
        return room.asSlice(0, size);
    }
}
