package dev.halfulp.internal.gpu.device;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The work of one call, on a queue of its own, and all that must stay as it is until that work has run. One thread uses it. */
final class Batch implements AutoCloseable {
    /** Beyond this many bytes of results on their way to the host, the batch waits for them. */
    private static final long MAX_AWAITED_BYTES = 32 << 20;

    /** Whether launches are timed, and the sum of their times. */
    boolean timing;

    long deviceNanos;

    /** Receives the launches instead of a queue while work is being recorded, and is otherwise null. */
    Recorder recorder;

    private final Queues queues;
    private final Set<Counted<?>> held = new HashSet<>();

    /** Memory that has been closed while this batch holds it. Later work on the same queue may use it at once. */
    private final List<Counted<MemoryPool.Block>> spare = new ArrayList<>();

    private final List<Runnable> afterwards = new ArrayList<>();
    private long awaitedBytes;

    /** The blocks of memory that list this batch's queue among their users. */
    private final List<MemoryPool.Block> used = new ArrayList<>();

    /** Null while nothing is queued. */
    private Driver.Queue queue;

    Batch(Queues queues) {
        this.queues = queues;
    }

    /**
     * Queues a step, behind any unfinished work of other calls that writes its memory, or that reads what it writes. So a call may
     * hand memory to another thread as soon as it has queued what fills it.
     */
    void submit(List<MemoryUse> uses, Consumer<Driver.Queue> step) {
        uses.forEach(use -> hold(use.block()));
        if (queue == null) {
            queue = queues.tryTake();
        }
        if (queue == null) {
            queues.runNow(shared -> {
                followOthers(shared, uses);
                step.accept(shared);
            });
            return;
        }
        followOthers(queue, uses);
        for (MemoryUse use : uses) {
            MemoryPool.Block block = use.block().value;
            if (block.users().putIfAbsent(queue, use.writes()) == null) {
                used.add(block);
            } else if (use.writes()) {
                block.users().put(queue, true);
            }
        }
        step.accept(queue);
    }

    private static void followOthers(Driver.Queue own, List<MemoryUse> uses) {
        var others = new HashSet<Driver.Queue>();
        for (MemoryUse use : uses) {
            use.block().value.users().forEach((other, writes) -> {
                if (writes || use.writes()) {
                    others.add(other);
                }
            });
        }
        others.remove(own);
        others.forEach(own::follow);
    }

    /** The resources that this batch holds now. */
    List<Counted<?>> held() {
        return List.copyOf(held);
    }

    /** Holds a resource until the queued work has run. Returns false if the resource has already been disposed of. */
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

    /** Hands out a spare block of exactly this size that no other batch uses, or null if there is none. */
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
                finishQueue();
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

    private void finishQueue() {
        try {
            queue.finish();
        } finally {
            used.forEach(block -> block.users().remove(queue));
            used.clear();
            queues.give(queue);
        }
    }

    @Override
    public void close() {
        finish();
    }
}
