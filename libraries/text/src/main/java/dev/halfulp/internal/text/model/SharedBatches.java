package dev.halfulp.internal.text.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Cuts each call's samples into batches, and lets calls that wait for a batch in progress share the next one. A long call
 * waits its turn for every batch, so it cannot hold up a short one.
 */
final class SharedBatches {
    /** Samples that go into one batch. Its other fields are guarded by the turn. */
    private static final class Request {
        final List<Sample> samples;
        final long tokens;
        List<float[]> rows;
        Throwable failure;

        Request(List<Sample> samples) {
            this.samples = samples;
            tokens = samples.stream().mapToLong(Sample::length).sum();
        }
    }

    private final Function<List<Sample>, List<float[]>> network;
    private final int enoughTokens;
    private final int mostTokens;
    private final Queue<Request> waiting = new ConcurrentLinkedQueue<>();
    private final ReentrantLock turn = new ReentrantLock(true);

    /** A batch that has enough tokens takes no further length, since each length in it costs time to plan. */
    SharedBatches(Function<List<Sample>, List<float[]>> network, int enoughTokens, int mostTokens) {
        this.network = network;
        this.enoughTokens = enoughTokens;
        this.mostTokens = mostTokens;
    }

    /** A row for each sample. They are run in order of length, so that a batch has few different lengths. */
    float[][] run(List<Sample> samples, IntConsumer progress) {
        List<Integer> order = IntStream.range(0, samples.size())
                .boxed()
                .sorted(Comparator.comparingLong(k -> samples.get(k).shapeKey()))
                .toList();
        List<Sample> sorted = order.stream().map(samples::get).toList();
        var rows = new float[samples.size()][];
        for (int start = 0, end; start < rows.length; start = end) {
            end = endOfBatch(sorted, start);
            List<float[]> batch = await(new Request(sorted.subList(start, end)));
            for (int k = start; k < end; k++) {
                rows[order.get(k)] = batch.get(k - start);
            }
            progress.accept(end - start);
        }
        return rows;
    }

    private int endOfBatch(List<Sample> sorted, int start) {
        long tokens = sorted.get(start).length();
        for (int end = start + 1; end < sorted.size(); end++) {
            boolean isNewLength =
                    sorted.get(end).shapeKey() != sorted.get(end - 1).shapeKey();
            if ((isNewLength && tokens >= enoughTokens)
                    || (tokens += sorted.get(end).length()) > mostTokens) {
                return end;
            }
        }
        return sorted.size();
    }

    private List<float[]> await(Request request) {
        waiting.add(request);
        turn.lock();
        try {
            while (request.rows == null && request.failure == null) {
                serve(takeBatch());
            }
        } finally {
            turn.unlock();
        }
        return switch (request.failure) {
            case null -> request.rows;
            case Error error -> throw error;
            default -> throw (RuntimeException) request.failure;
        };
    }

    private List<Request> takeBatch() {
        var batch = new ArrayList<>(List.of(waiting.remove()));
        long tokens = batch.getFirst().tokens;
        while (!waiting.isEmpty() && (tokens += waiting.element().tokens) <= mostTokens) {
            batch.add(waiting.remove());
        }
        return batch;
    }

    /** After a failure each request is run by itself, so that only the one at fault fails. */
    private void serve(List<Request> batch) {
        try {
            List<float[]> rows = network.apply(
                    batch.stream().flatMap(request -> request.samples.stream()).toList());
            int at = 0;
            for (Request request : batch) {
                request.rows = rows.subList(at, at + request.samples.size());
                at += request.samples.size();
            }
        } catch (RuntimeException | Error e) {
            if (batch.size() == 1) {
                batch.getFirst().failure = e;
            } else {
                batch.forEach(request -> serve(List.of(request)));
            }
        }
    }
}
