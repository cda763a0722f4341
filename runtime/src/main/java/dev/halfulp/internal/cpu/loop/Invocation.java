package dev.halfulp.internal.cpu.loop;

import java.lang.foreign.MemorySegment;

/** One thread's arguments for a {@link Loop}. They stay as they are from one run to the next. */
public abstract class Invocation {
    protected final MemorySegment[] segments;

    /** In bytes: where each array starts in its segment, and how far its rows are apart. */
    protected final long[] offsets;

    protected final long[] strides;

    /** Raw bits. */
    protected final long[] scalars;

    protected Invocation(int arrays, int scalarCount) {
        segments = new MemorySegment[arrays];
        offsets = new long[arrays];
        strides = new long[arrays];
        scalars = new long[scalarCount];
    }

    public final void point(int array, MemorySegment segment, long offset, long stride) {
        segments[array] = segment;
        offsets[array] = offset;
        strides[array] = stride;
    }

    public final void setScalar(int slot, long bits) {
        scalars[slot] = bits;
    }

    /** Runs over at least one row of at least one element. */
    public abstract void run(long rows, long length, Scratch scratch);
}
