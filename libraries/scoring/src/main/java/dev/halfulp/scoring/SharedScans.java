package dev.halfulp.scoring;

import dev.halfulp.internal.scoring.Contents;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/** Lets searches that wait for a scan in progress share the next one. Batching changes no result. */
final class SharedScans {
    private static final int MAX_FLOATS = 1 << 22;

    /** Searches for some queries, each with its own selection, and gives the contents that it searched. */
    interface Scanner {
        Contents scan(float[] queries, List<Selection> best);
    }

    private record Request(MemorySegment queries, List<Selection> best, CompletableFuture<Contents> done) {}

    private final Scanner scanner;
    private final Queue<Request> waiting = new ConcurrentLinkedQueue<>();
    private final ReentrantLock turn = new ReentrantLock();

    SharedScans(Scanner scanner) {
        this.scanner = scanner;
    }

    Contents scan(float[] queries, List<Selection> best) {
        var request = new Request(MemorySegment.ofArray(queries), best, new CompletableFuture<>());
        waiting.add(request);
        turn.lock();
        try {
            while (!request.done().isDone()) {
                serveWaiting();
            }
        } finally {
            turn.unlock();
        }
        if (request.done().isCompletedExceptionally()) {
            if (request.done().exceptionNow() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) request.done().exceptionNow();
        }
        return request.done().resultNow();
    }

    private void serveWaiting() {
        var batch = new ArrayList<Request>();
        long bytes = 0;
        while (!waiting.isEmpty()
                && (batch.isEmpty()
                        || bytes + waiting.element().queries().byteSize() <= (long) MAX_FLOATS * Float.BYTES)) {
            batch.add(waiting.remove());
            bytes += batch.getLast().queries().byteSize();
        }
        try {
            var queries = new float[(int) (bytes / Float.BYTES)];
            long at = 0;
            for (Request request : batch) {
                MemorySegment.ofArray(queries).asSlice(at).copyFrom(request.queries());
                at += request.queries().byteSize();
            }
            Contents searched = scanner.scan(
                    queries,
                    batch.stream().flatMap(request -> request.best().stream()).toList());
            batch.forEach(request -> request.done().complete(searched));
        } catch (RuntimeException | Error e) {
            batch.forEach(request -> request.done().completeExceptionally(e));
        }
    }
}
