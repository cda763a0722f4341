package dev.halfulp.internal.spi;

import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/**
 * What one run of a kernel works on. Arrays are numbered as in {@link Kernel#arrayTypes}. An output may be exactly the
 * same range as an input, but overlaps nothing otherwise.
 */
public final class Arguments {
    private final long length;
    private final Memory[] memories;
    private final long[] offsets;
    private final long[] scalars;
    private final long columns;
    private final Layout[] layouts;
    private final Supplier<int[]> grouping;

    /** Takes the arrays without copying them. Length and offsets count elements; scalars are raw bits. */
    public Arguments(long length, Memory[] memories, long[] offsets, long[] scalars) {
        this(length, memories, offsets, scalars, length, new Layout[memories.length], null);
    }

    /** Takes elements that lie in rows, or that are scattered. Only an array whose access needs a layout must have one. */
    public Arguments(
            long length,
            Memory[] memories,
            long[] offsets,
            long[] scalars,
            long columns,
            Layout[] layouts,
            Supplier<int[]> grouping) {
        this.columns = columns;
        this.layouts = layouts;
        this.grouping = grouping;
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

    /** The length of a row. A vector is one row. */
    public long columns() {
        return columns;
    }

    /** Where an array's elements lie from its offset on. It has the kernel's rank, and an offset of 0. */
    public Layout layout(int array) {
        return layouts[array];
    }

    /** The {@link IndexGroups} of a scatter. */
    public int[] grouping() {
        return grouping.get();
    }

    /** An array of a device that computes on the host. */
    public MemorySegment segment(int array) {
        return ((HostMemory) memories[array]).segment();
    }

    /** A copy of these arguments with one array in other memory. */
    public Arguments withArray(int array, Memory memory, long offset) {
        var other = new Arguments(length, memories.clone(), offsets.clone(), scalars, columns, layouts, grouping);
        other.memories[array] = memory;
        other.offsets[array] = offset;
        return other;
    }
}
