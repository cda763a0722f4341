package dev.halfulp.simulator;

import java.util.List;
import java.util.function.Consumer;

/** The state of one thread. */
final class Lane {
    /** Why a thread is not running. */
    enum State {
        RUNNING,
        AT_BARRIER,
        AT_WARP,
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

    /** The instruction at which the thread waits for its warp. It runs once, on all of them. */
    Consumer<List<Lane>> together;

    Lane(long[] slots, AddressSpace global, AddressSpace shared) {
        this.slots = slots;
        this.global = global;
        this.shared = shared;
    }
}
