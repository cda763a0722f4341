package dev.halfulp.internal.cpu;

import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps small allocations for reuse. Freeing memory at once stops every thread of the JVM for a moment, which costs far
 * more than the kernel that a small temporary serves.
 */
final class SmallBlocks {
    private static final long MAX_BYTES = 1 << 20;

    private static final int KEPT_OF_A_SIZE = 8;

    /** By size, which is a power of two. */
    private final Map<Long, Deque<MemorySegment>> idle = new HashMap<>();

    HostMemory take(long bytes) {
        return bytes <= MAX_BYTES ? takeSmall(bytes) : HostMemory.of(bytes);
    }

    private synchronized HostMemory takeSmall(long bytes) {
        long size = Math.max(Long.highestOneBit(2 * bytes - 1), HostMemory.ALIGNMENT);
        Deque<MemorySegment> blocks = idle.computeIfAbsent(size, _ -> new ArrayDeque<>());
        MemorySegment block = blocks.isEmpty() ? HostMemory.allocate(Arena.ofAuto(), size) : blocks.pop();
        return new HostMemory(block.asSlice(0, bytes), () -> give(blocks, block));
    }

    private synchronized void give(Deque<MemorySegment> blocks, MemorySegment block) {
        if (blocks.size() < KEPT_OF_A_SIZE) {
            blocks.push(block);
        }
    }
}
