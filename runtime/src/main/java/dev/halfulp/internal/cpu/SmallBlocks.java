package dev.halfulp.internal.cpu;

import dev.halfulp.internal.spi.HostMemory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a few small allocations for reuse, 16 MiB at the most. Freeing memory stops every thread of the JVM for a moment, which
 * costs far more than the kernel that a small temporary serves.
 */
final class SmallBlocks implements AutoCloseable {
    private static final int MAX_SHIFT = 20;
    private static final int KEPT_OF_A_SIZE = 8;

    /** By the logarithm of their size. */
    private final List<ArrayDeque<HostMemory>> idle = new ArrayList<>();

    private boolean closed;

    SmallBlocks() {
        for (int shift = 0; shift <= MAX_SHIFT; shift++) {
            idle.add(new ArrayDeque<>(KEPT_OF_A_SIZE));
        }
    }

    HostMemory take(long bytes) {
        int shift = Long.SIZE - Long.numberOfLeadingZeros(Math.max(bytes, HostMemory.ALIGNMENT) - 1);
        if (shift > MAX_SHIFT) {
            return HostMemory.of(bytes);
        }
        HostMemory kept = poll(shift);
        HostMemory block = kept != null ? kept : HostMemory.of(1L << shift);
        return new HostMemory(block.segment().asSlice(0, bytes), () -> {
            if (!keep(shift, block)) {
                block.close();
            }
        });
    }

    private synchronized HostMemory poll(int shift) {
        return idle.get(shift).poll();
    }

    private synchronized boolean keep(int shift, HostMemory block) {
        return !closed
                && idle.get(shift).size() < KEPT_OF_A_SIZE
                && idle.get(shift).offerFirst(block);
    }

    @Override
    public synchronized void close() {
        closed = true;
        for (ArrayDeque<HostMemory> blocks : idle) {
            while (!blocks.isEmpty()) {
                blocks.pop().close();
            }
        }
    }
}
