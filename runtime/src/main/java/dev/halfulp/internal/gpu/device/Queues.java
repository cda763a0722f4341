package dev.halfulp.internal.gpu.device;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** Lends a driver's queues to calls. Each has pinned memory of its own, so there are few, and further calls wait for one. */
final class Queues {
    private static final int MOST = 8;

    private final Driver driver;
    private final Semaphore room = new Semaphore(MOST);
    private final Deque<Driver.Queue> idle = new ConcurrentLinkedDeque<>();

    Queues(Driver driver) {
        this.driver = driver;
    }

    Driver.Queue take() {
        room.acquireUninterruptibly();
        try {
            Driver.Queue queue = idle.pollFirst();
            return queue != null ? queue : driver.newQueue();
        } catch (RuntimeException | Error e) {
            room.release();
            throw e;
        }
    }

    void finishAndGive(Driver.Queue queue) {
        try {
            queue.finish();
        } finally {
            idle.addFirst(queue);
            room.release();
        }
    }

    /** Every queue must have been given back. */
    void close() {
        idle.forEach(Driver.Queue::close);
    }
}
