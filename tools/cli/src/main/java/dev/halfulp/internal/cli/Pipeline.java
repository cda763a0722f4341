package dev.halfulp.internal.cli;

import dev.halfulp.Device;
import dev.halfulp.internal.io.GrowingSegment;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reads and scores the next chunks of a file while the caller prints one. Results and failures come in the file's order.
 */
final class Pipeline<R> implements AutoCloseable {
    /** About the numbers in a chunk. */
    private static final int NUMBERS = 1 << 22;

    private static final int MAX_ROWS = 1 << 17;

    /** The most chunks that a pipeline holds at once. */
    private static final int MAX_CHUNKS = 4;

    private final ExecutorService reading = threads(1, "halfulp-reader");
    private final ExecutorService scoring;
    private final Supplier<CompletableFuture<Optional<R>>> start;
    private final Queue<CompletableFuture<Optional<R>>> pending = new ArrayDeque<>();

    /** Whether the reader has ended or failed, after which it is not asked again. Only its thread looks. */
    private boolean over;

    /**
     * Starts the work.
     *
     * @param scorers how many chunks are scored at once
     * @param reader gives nothing at the end
     */
    <C> Pipeline(int scorers, Supplier<Optional<C>> reader, Function<C, R> scorer) {
        scoring = threads(scorers, "halfulp-scorer");
        start = () -> CompletableFuture.supplyAsync(() -> read(reader), reading)
                .thenApplyAsync(chunk -> chunk.map(scorer), scoring);
        while (pending.size() <= scorers) {
            pending.add(start.get());
        }
    }

    /** Does some work on each chunk in turn while the next is read, and reports the rows that the work says it has done. */
    static <C> void forEach(Supplier<Optional<C>> reader, Function<C, Integer> work, Progress progress) {
        try (var pipeline = new Pipeline<Integer>(1, reader, work)) {
            for (Optional<Integer> rows = pipeline.next(); rows.isPresent(); rows = pipeline.next()) {
                progress.accept(rows.get());
            }
        }
    }

    /** Memory for the chunks of one pipeline, each of which is used again once its chunk has been scored. */
    static Supplier<GrowingSegment> chunkMemory() {
        return GrowingSegment.ring(MAX_CHUNKS);
    }

    /** How many rows of some width make a chunk. */
    static int chunkRows(int width) {
        return Math.clamp(NUMBERS / width, 1, MAX_ROWS);
    }

    /** A GPU takes two chunks, each from a thread with a queue of its own, so one is uploaded while the other is scored. */
    static int scorersOn(Device device) {
        return isGpu(device) ? 2 : 1;
    }

    static boolean isGpu(Device device) {
        return !device.name().equals("cpu") && !device.name().equals("reference");
    }

    private <C> Optional<C> read(Supplier<Optional<C>> reader) {
        if (over) {
            return Optional.empty();
        }
        over = true;
        Optional<C> chunk = reader.get();
        over = chunk.isEmpty();
        return chunk;
    }

    /** The next chunk's result, or nothing at the end. */
    Optional<R> next() {
        pending.add(start.get());
        try {
            return pending.remove().join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        }
    }

    /** Waits until nothing is being scored, but not for the reader, which may be waiting for a pipe. */
    @Override
    public void close() {
        reading.shutdownNow();
        scoring.close();
    }

    private static ExecutorService threads(int count, String name) {
        return Executors.newFixedThreadPool(
                count, Thread.ofPlatform().daemon().name(name).factory());
    }
}
