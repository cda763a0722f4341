package dev.halfulp.internal.formats;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The bytes of an input, which any thread may read in any order. */
public interface Bytes {
    long size();

    /** Fills some memory with the bytes from an offset on, and gives it. */
    MemorySegment read(long offset, MemorySegment into);

    /** Some bytes, on the heap. */
    default MemorySegment read(long offset, int length) {
        return read(offset, MemorySegment.ofArray(new byte[length]));
    }

    /** All the bytes from an offset on, off the heap. */
    default MemorySegment readFrom(long offset) {
        return read(offset, Arena.ofAuto().allocate(size() - offset, Long.BYTES));
    }
}
