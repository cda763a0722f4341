package dev.halfulp.internal.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Reads each chunk of a file on another thread while the one before it is being worked on. */
final class Chunks {
    /** About the numbers in a chunk. */
    private static final int NUMBERS = 1 << 22;

    private static final int MAX_ROWS = 1 << 17;

    private Chunks() {}

    static int rowsOf(int width) {
        return Math.clamp(NUMBERS / width, 1, MAX_ROWS);
    }

    /** Goes on until a chunk is empty. One that is not used because of a failure is dropped. */
    static <T> void forEach(Supplier<T> reader, ToIntFunction<T> count, Consumer<T> work) {
        ExecutorService thread = Executors.newSingleThreadExecutor(
                Thread.ofPlatform().daemon().name("halfulp-reader").factory());
        try {
            for (T chunk = reader.get(); count.applyAsInt(chunk) > 0; ) {
                CompletableFuture<T> next = CompletableFuture.supplyAsync(reader, thread);
                work.accept(chunk);
                chunk = next.join();
            }
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        } finally {
            thread.shutdown();
        }
    }
}
