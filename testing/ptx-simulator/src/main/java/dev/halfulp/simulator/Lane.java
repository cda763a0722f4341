package dev.halfulp.simulator;

/** The state of one thread. */
final class Lane {
    /** Why a thread is not running. */
    enum State {
        RUNNING,
        AT_BARRIER,
        AT_SHUFFLE,
        DONE
    }

    /** Registers, parameters and literals, each zero-extended. */
    final long[] slots;

    final AddressSpace global;
    final AddressSpace shared;
    final AddressSpace local = new AddressSpace();
    State state = State.RUNNING;
    int next;
    long steps;

    /** The shuffle that the thread waits at: what it offers, how far ahead it reads, and into which slot. */
    long offered;

    int distance;
    int target;

    Lane(long[] slots, AddressSpace global, AddressSpace shared) {
        this.slots = slots;
        this.global = global;
        this.shared = shared;
    }
}
