package dev.halfulp.internal.gpu.device;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Lends a driver's queues to calls. Each has pinned memory of its own, so there are few. No call ever waits for another to give one
 * back, since that one may be waiting for a lock or for memory that the first holds.
 */
final class Queues {
    private static final int MOST = 8;

    private final Driver driver;
    private final Semaphore room = new Semaphore(MOST);
    private final Deque<Driver.Queue> idle = new ConcurrentLinkedDeque<>();

    /** Guards the queue that calls share when none is free. Its holder waits for nothing but the device. */
    private final ReentrantLock sharing = new ReentrantLock();

    private Driver.Queue shared;

    Queues(Driver driver) {
        this.driver = driver;
    }

    /** A queue to keep until it is given back, or null if all are lent. */
    Driver.Queue tryTake() {
        if (!room.tryAcquire()) {
            return null;
        }
        try {
            Driver.Queue queue = idle.pollFirst();
            return queue != null ? queue : driver.newQueue();
        } catch (RuntimeException | Error e) {
            room.release();
            throw e;
        }
    }

    /** Takes back a queue that is empty. */
    void give(Driver.Queue queue) {
        idle.addFirst(queue);
        room.release();
    }

    /** Runs one step of a call that has no queue, and waits for it. */
    void runNow(Consumer<Driver.Queue> step) {
        sharing.lock();
        try {
            if (shared == null) {
                shared = driver.newQueue();
            }
            try {
                step.accept(shared);
            } finally {
                shared.finish();
            }
        } finally {
            sharing.unlock();
        }
    }

    /** Every queue must have been given back. */
    void close() {
        idle.forEach(Driver.Queue::close);
        if (shared != null) {
            shared.close();
        }
    }
}
