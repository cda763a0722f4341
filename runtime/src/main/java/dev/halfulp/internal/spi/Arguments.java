package dev.halfulp.internal.spi;

/**
 * What one run of a kernel works on. Arrays are numbered as in {@link Kernel#arrayTypes}. An output may be exactly the
 * same range as an input, but overlaps nothing otherwise.
 */
public final class Arguments {
    private final long length;
    private final Memory[] memories;
    private final long[] offsets;
    private final long[] scalars;

    /** Takes the arrays without copying them. Length and offsets count elements; scalars are raw bits. */
    public Arguments(long length, Memory[] memories, long[] offsets, long[] scalars) {
        this.length = length;
        this.memories = memories;
        this.offsets = offsets;
        this.scalars = scalars;
    }

    public long length() {
        return length;
    }

    public int arrayCount() {
        return memories.length;
    }

    public Memory memory(int array) {
        return memories[array];
    }

    public long offset(int array) {
        return offsets[array];
    }

    public long scalar(int slot) {
        return scalars[slot];
    }
}
