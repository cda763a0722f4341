package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;

/**
 * What a {@link Summation} does for one number, for a whole row of them: rows of totals arrive one by one, and are combined
 * pairwise, level by level. The finished subtrees lie on a stack, at whose bottom the result ends up.
 */
public final class PairwiseRows {
    private final Invocation combine;
    private final MemorySegment stack;
    private final long rowBytes;
    private final Scratch scratch;
    private long width;
    private long count;

    /** Makes room, in {@link Scratch.Area#SUMS}, for some rows of at most a width. */
    public PairwiseRows(Type type, long rows, long mostWidth, SharedLoops loops, Scratch scratch) {
        this.scratch = scratch;
        combine = rows > 1 ? loops.combine(type) : null;
        rowBytes = mostWidth * type.bytes();
        stack = scratch.area(Scratch.Area.SUMS, (Long.SIZE - Long.numberOfLeadingZeros(rows)) * rowBytes);
    }

    public void start(long elements) {
        width = elements;
        count = 0;
    }

    public MemorySegment memory() {
        return stack;
    }

    /** Where the next row is to be written. */
    public long next() {
        return Long.bitCount(count) * rowBytes;
    }

    /** Takes the row that has been written there. */
    public void push() {
        int depth = Long.bitCount(count);
        for (long carries = count++; (carries & 1) != 0; carries >>>= 1) {
            merge(--depth);
        }
    }

    /** Leaves the result at the start of the memory. Its zeros may have either sign. */
    public void finish() {
        for (int depth = Long.bitCount(count) - 2; depth >= 0; depth--) {
            merge(depth);
        }
    }

    private void merge(int depth) {
        combine.point(0, stack, depth * rowBytes, 0);
        combine.point(1, stack, (depth + 1) * rowBytes, 0);
        combine.point(2, stack, depth * rowBytes, 0);
        combine.run(1, width, scratch);
    }
}
