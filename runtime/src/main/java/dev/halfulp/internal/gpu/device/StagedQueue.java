package dev.halfulp.internal.gpu.device;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A queue whose transfers go through pinned memory, which a card reads at full speed. So the driver never sees the user's
 * segment, which may be on the heap or be closed meanwhile. The two halves of that memory are used in turn: while the card
 * works on one, the host fills or empties the other. Transfers that fit in them wait for nothing.
 */
public abstract class StagedQueue implements Driver.Queue {
    public static final int STAGING_BYTES = 8 << 20;

    private static final int HALF = STAGING_BYTES / 2;
    private static final int ALIGNMENT = 256;

    /** Data that is on its way to the pinned memory, and where it goes from there. */
    private record Arrival(MemorySegment staged, MemorySegment target) {}

    private final List<List<Arrival>> arrivals = List.of(new ArrayList<>(), new ArrayList<>());
    private final boolean[] busy = new boolean[2];
    private int half;
    private long used;

    /** The pinned memory, of {@link #STAGING_BYTES}. */
    protected abstract MemorySegment staging();

    protected abstract void copyIn(Driver.Resource memory, long offset, MemorySegment staged);

    protected abstract void copyOut(Driver.Resource memory, long offset, MemorySegment staged);

    /**
     * Records an event after the work queued so far. That half of the pinned memory is free once the event is reached.
     */
    protected abstract void mark(int half);

    protected abstract void awaitMark(int half);

    protected abstract void awaitAll();

    @Override
    public final void write(Driver.Resource memory, long offset, MemorySegment source) {
        for (long done = 0; done < source.byteSize(); done += HALF) {
            MemorySegment piece = source.asSlice(done, Math.min(HALF, source.byteSize() - done));
            copyIn(memory, offset + done, reserve(piece.byteSize()).copyFrom(piece));
        }
    }

    @Override
    public final void read(Driver.Resource memory, long offset, MemorySegment target) {
        for (long done = 0; done < target.byteSize(); done += HALF) {
            MemorySegment piece = target.asSlice(done, Math.min(HALF, target.byteSize() - done));
            MemorySegment staged = reserve(piece.byteSize());
            copyOut(memory, offset + done, staged);
            arrivals.get(half).add(new Arrival(staged, piece));
        }
    }

    private MemorySegment reserve(long bytes) {
        if (used + bytes > HALF) {
            mark(half);
            busy[half] = true;
            if (busy[1 - half]) {
                awaitMark(1 - half);
                deliver(1 - half);
            }
            half = 1 - half;
            used = 0;
        }
        MemorySegment room = staging().asSlice((long) half * HALF + used, bytes);
        used += Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
        return room;
    }

    private void deliver(int from) {
        arrivals.get(from).forEach(arrival -> arrival.target().copyFrom(arrival.staged()));
        arrivals.get(from).clear();
    }

    @Override
    public final void finish() {
        try {
            awaitAll();
            deliver(1 - half);
            deliver(half);
        } finally {
            arrivals.forEach(List::clear);
            Arrays.fill(busy, false);
            used = 0;
        }
    }
}
