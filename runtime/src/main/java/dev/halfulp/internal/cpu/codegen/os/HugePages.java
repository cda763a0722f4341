package dev.halfulp.internal.cpu.codegen.os;

import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Memory for large buffers, mapped straight from Linux with the advice to use pages of 2 MiB. Touching it for the first
 * time then takes one page fault in place of 512. It needs native access.
 */
public final class HugePages implements HostMemory.Source {
    /** Smaller buffers are not worth a mapping of their own. */
    public static final long LEAST_BYTES = 4 << 20;

    private static final long PAGE = 2 << 20;

    private static final int MADV_HUGEPAGE = 14;

    @Override
    @SuppressWarnings("restricted")
    public MemorySegment allocate(Arena arena, long bytes) {
        MemorySegment mapping = Native.mapWritable(bytes + PAGE);
        MemorySegment aligned = mapping.asSlice(Math.floorMod(-mapping.address(), PAGE), bytes);
        // A kernel without huge pages ignores the advice.
        Native.call(Posix.function("madvise"), aligned.address(), bytes, MADV_HUGEPAGE, 0, 0);
        return aligned.reinterpret(arena, _ -> Native.unmap(mapping));
    }
}
