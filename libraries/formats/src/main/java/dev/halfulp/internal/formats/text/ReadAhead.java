package dev.halfulp.internal.formats.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.ToLongFunction;

/**
 * Takes the items of an iterator on another thread, a few batches before they are wanted. A failure comes in its place, after the
 * items before it. The caller takes the first batch itself, so a short source starts no thread, and one that is abandoned keeps
 * none.
 */
final class ReadAhead<T> implements Iterator<T> {
    /** About the bytes in a batch. */
    static final int BATCH_BYTES = 1 << 18;

    private static final int BATCHES_AHEAD = 4;

    private static final Executor THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("halfulp-read-ahead").factory());

    /** The failure is what ended it, or null. */
    private record Batch<T>(Iterator<T> items, boolean last, Throwable failure) {}

    private final Iterator<T> source;
    private final ToLongFunction<T> bytes;
    private final Queue<CompletableFuture<Batch<T>>> pending = new ArrayDeque<>();
    private CompletableFuture<Batch<T>> newest;
    private Batch<T> current;

    /** The function estimates the memory that an item holds. */
    ReadAhead(Iterator<T> source, ToLongFunction<T> bytes) {
        this.source = source;
        this.bytes = bytes;
        current = take();
        newest = CompletableFuture.completedFuture(current);
        while (!current.last && pending.size() < BATCHES_AHEAD) {
            requestBatch();
        }
    }

    private void requestBatch() {
        newest = newest.thenApplyAsync(previous -> previous.last ? previous : take(), THREADS);
        pending.add(newest);
    }

    private Batch<T> take() {
        List<T> items = new ArrayList<>();
        try {
            for (long held = 0; held < BATCH_BYTES; held += bytes.applyAsLong(items.getLast())) {
                if (!source.hasNext()) {
                    return new Batch<>(items.iterator(), true, null);
                }
                items.add(source.next());
            }
            return new Batch<>(items.iterator(), false, null);
        } catch (RuntimeException | Error e) {
            return new Batch<>(items.iterator(), true, e);
        }
    }

    @Override
    public boolean hasNext() {
        if (!current.items.hasNext() && !current.last) {
            current = pending.remove().join();
            requestBatch();
        }
        if (current.items.hasNext()) {
            return true;
        } else if (current.failure instanceof RuntimeException e) {
            throw e;
        } else if (current.failure instanceof Error e) {
            throw e;
        }
        return false;
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return current.items.next();
    }
}
