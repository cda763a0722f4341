package dev.halfulp.internal.ptx;

import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;

/** An allocation on a card. */
record CudaMemory(CudaContext context, PinnedStaging staging, long address) implements Memory {
    @Override
    public void clear(long bytes) {
        context.complete(() -> context.cuda.call(CudaFunction.MEMSET_ASYNC, address, (byte) 0, bytes, context.stream));
    }

    @Override
    public void write(long offset, MemorySegment source) {
        staging.toDevice(address + offset, source);
    }

    @Override
    public void read(long offset, MemorySegment target) {
        staging.toHost(address + offset, target);
    }

    @Override
    public void close() {
        context.cuda.attempt(CudaFunction.MEM_FREE, address);
    }
}
