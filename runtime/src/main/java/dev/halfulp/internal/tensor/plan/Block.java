package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Type;

/** The elements of one stored term. */
final class Block {
    /** Where they are. */
    enum Home {
        /** In the workspace. */
        TEMPORARY,
        /** In one of a run's buffers. */
        BUFFER,
        /** In one of a run's tensors on the host. */
        HOST
    }

    final Home home;

    /** Which buffer or tensor. */
    final int slot;

    final Type type;
    final long length;

    /** How often the host has to wait for the device before the elements are there. */
    int stage;

    Block(Home home, int slot, Type type, long length) {
        this.home = home;
        this.slot = slot;
        this.type = type;
        this.length = length;
    }

    static Block temporary(Type type, long length) {
        return new Block(Home.TEMPORARY, 0, type, length);
    }

    long bytes() {
        return Math.multiplyExact(length, type.bytes());
    }
}
