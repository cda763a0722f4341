package dev.halfulp.internal.gpu.device;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The work of one call, on a queue of its own, and all that must stay as it is until that work has run. One thread uses it. */
final class Batch implements AutoCloseable {
    /** Beyond this many bytes of results on their way to the host, the batch waits for them. */
    private static final long MAX_AWAITED_BYTES = 32 << 20;

    /** Whether launches are timed, and the sum of their times. */
    boolean timing;

    long deviceNanos;

    private final Queues queues;
    private final Set<Counted<?>> held = new HashSet<>();

    /** Memory that has been closed while this batch holds it. Later work on the same queue may use it at once. */
    private final List<Counted<MemoryPool.Block>> spare = new ArrayList<>();

    private final List<Runnable> afterwards = new ArrayList<>();
    private long awaitedBytes;

    /** Null while nothing is queued. */
    private Driver.Queue queue;

    Batch(Queues queues) {
        this.queues = queues;
    }

    Driver.Queue queue() {
        if (queue == null) {
            queue = queues.take();
        }
        return queue;
    }

    /** Keeps something until the queued work has run. It says no if that is gone already. */
    boolean hold(Counted<?> resource) {
        return held.contains(resource) || (resource.hold() && held.add(resource));
    }

    void closed(Counted<MemoryPool.Block> block) {
        if (held.contains(block)) {
            spare.add(block);
        }
    }

    boolean hasSpareMemory() {
        return !spare.isEmpty();
    }

    /** Spare memory of a size that no other batch uses, with a new owner; or null. */
    Counted<MemoryPool.Block> reuse(long bytes) {
        for (int k = spare.size() - 1; k >= 0; k--) {
            if (spare.get(k).value.bytes() == bytes && spare.get(k).hasOneHolder()) {
                spare.get(k).hold();
                return spare.remove(k);
            }
        }
        return null;
    }

    /** Runs an action on the result of a read, once that has arrived. */
    void whenRead(long bytes, Runnable action) {
        afterwards.add(action);
        awaitedBytes += bytes;
        if (awaitedBytes > MAX_AWAITED_BYTES) {
            finish();
        }
    }

    /** Waits for the queued work, and lets go of all that it needed. */
    void finish() {
        try {
            if (queue != null) {
                queues.finishAndGive(queue);
            }
            afterwards.forEach(Runnable::run);
        } finally {
            queue = null;
            afterwards.clear();
            awaitedBytes = 0;
            spare.clear();
            held.forEach(Counted::release);
            held.clear();
        }
    }

    @Override
    public void close() {
        finish();
    }
}
