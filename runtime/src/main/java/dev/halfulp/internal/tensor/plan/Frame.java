package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.memory.Workspace;
import java.util.function.Supplier;

/** What one thread needs to run a plan's commands. */
final class Frame {
    /** Loops nest less deeply than this, since each has at least twice the units of the one around it. */
    private static final int MAX_DEPTH = Long.SIZE;

    final Backend backend;

    /** The run's buffers, and after them those of the workspace. */
    final Memory[] memories;

    /** Where each of those starts in its memory, in elements. */
    final long[] offsets;

    long[] numbers;
    HostTensor[] tensors;
    Supplier<int[]> grouping;
    Workspace workspace;

    /** The length of the elements, if the plan leaves that open; and else 0. */
    long length;

    /** The first unit of the tile at hand, for each loop that is under way. */
    long[] starts;

    /** How far this thread's intermediate results lie from those of the first, in bytes. */
    long shift;

    /** Whether there are downloads that the host has not waited for. */
    boolean isAwaiting;

    /** What the last kernel gave. */
    long result;

    Frame(Backend backend, Memory[] memories, long[] offsets) {
        this.backend = backend;
        this.memories = memories;
        this.offsets = offsets;
    }

    /** One for another thread, or for a later replay. */
    Frame copy(long otherShift) {
        var copy = new Frame(backend, memories, offsets);
        copy.numbers = numbers;
        copy.tensors = tensors;
        copy.starts = starts == null ? null : starts.clone();
        copy.shift = otherShift;
        return copy;
    }

    void enter(int depth, long start) {
        starts = starts != null ? starts : new long[MAX_DEPTH];
        starts[depth] = start;
    }

    void awaitDownloads() {
        if (isAwaiting) {
            backend.finish();
            isAwaiting = false;
        }
    }
}
