package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.spi.Memory;

/** Where a launch finds one of its arrays. */
final class Place {
    /** Which of a frame's memories, or of its tensors if the array is on the host. */
    final int slot;

    private final boolean isOnHost;
    private final long offset;
    private final int bytes;

    /** Whether each thread of a loop has a copy of its own. */
    private final boolean isPrivate;

    private final Layout[] steps;

    /** Takes where the use's block starts in its slot, in bytes. */
    Place(Use use, int slot, long address, boolean isPrivate) {
        this.slot = slot;
        this.isPrivate = isPrivate;
        isOnHost = use.block().home == Block.Home.HOST;
        bytes = use.block().type.bytes();
        offset = address / bytes + use.layout().offset;
        steps = use.steps().toArray(new Layout[0]);
    }

    /** The position of the array's first element. */
    long offset(Frame frame) {
        long position = isOnHost ? offset : offset + frame.offsets[slot];
        for (int depth = 0; depth < steps.length; depth++) {
            position += steps[depth] == null ? 0 : steps[depth].position(frame.starts[depth]);
        }
        return isPrivate ? position + frame.shift / bytes : position;
    }

    Memory memory(Frame frame) {
        return frame.memories[slot];
    }
}
