package dev.halfulp.internal.tensor.memory;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Lets a resource be closed while other threads use it. New uses fail at once, and the resource is released by whoever
 * lets go last, so closing never waits and never takes memory from under a running kernel.
 */
public final class Lifetime {
    private static final int CLOSED = Integer.MIN_VALUE;

    /** The number of users, plus {@link #CLOSED}. */
    private final AtomicInteger state = new AtomicInteger();

    private final Runnable disposal;

    public Lifetime(Runnable disposal) {
        this.disposal = disposal;
    }

    boolean isClosed() {
        return state.get() < 0;
    }

    /** Begins a use, unless the resource is closed. */
    public boolean acquire() {
        for (int users = state.get(); users >= 0; users = state.get()) {
            if (state.compareAndSet(users, users + 1)) {
                return true;
            }
        }
        return false;
    }

    public void release() {
        if (state.decrementAndGet() == CLOSED) {
            disposal.run();
        }
    }

    public void close() {
        if (state.getAndUpdate(users -> users | CLOSED) == 0) {
            disposal.run();
        }
    }
}
