package dev.halfulp.internal.cpu;

import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The native memory of one call, given back when it ends. Left to the collector, that of many calls would pile up. */
final class Workspace implements AutoCloseable {
    private final SmallBlocks blocks;
    private final List<HostMemory> taken = new ArrayList<>();

    Workspace(SmallBlocks blocks) {
        this.blocks = blocks;
    }

    /** Its contents are whatever was there. */
    synchronized MemorySegment take(long bytes) {
        taken.add(blocks.take(bytes));
        return taken.getLast().segment();
    }

    @Override
    public synchronized void close() {
        taken.forEach(HostMemory::close);
    }
}
