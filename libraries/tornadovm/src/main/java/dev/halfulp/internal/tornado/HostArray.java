package dev.halfulp.internal.tornado;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import uk.ac.manchester.tornado.api.types.arrays.ByteArray;

/** A TornadoVM array of bytes, and the part of it that kernels see. */
record HostArray(ByteArray array, MemorySegment data) {
    /** Past TornadoVM's header, whichever size it has, and at the start of a GPU's cache line. */
    static final int DATA_OFFSET = 128;

    static HostArray of(Arena arena, long bytes) {
        MemorySegment whole = Failures.translated(() -> arena.allocate(DATA_OFFSET + bytes, DATA_OFFSET));
        return new HostArray(ByteArray.fromSegmentShallow(whole), whole.asSlice(DATA_OFFSET));
    }
}
