package dev.halfulp.internal.ptx;

import dev.halfulp.internal.gpu.device.Driver;

/** An allocation on a card. */
record CudaMemory(Cuda cuda, long address) implements Driver.Resource {
    @Override
    public void close() {
        cuda.attempt(CudaFunction.MEM_FREE, address);
    }
}
