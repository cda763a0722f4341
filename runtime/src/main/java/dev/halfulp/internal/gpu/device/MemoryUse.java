package dev.halfulp.internal.gpu.device;

/** Memory that a step on the device reads, and perhaps writes. */
record MemoryUse(Counted<MemoryPool.Block> block, boolean writes) {}
