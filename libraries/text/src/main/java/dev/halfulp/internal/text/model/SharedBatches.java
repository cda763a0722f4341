package dev.halfulp.internal.text.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Cuts each call's samples into batches. Batches that are too small to keep the device busy take turns, and those that wait for one in
 * progress share the next. The others run at once, so that one is planned while another computes, and a long call holds up no short one.
 */
final class SharedBatches {
    /** Samples that go into one batch. Its other fields are set by the thread that serves it. */
    private static final class Request {
        final List<Sample> samples;
        final long tokens;
        List<float[]> rows;
        Throwable failure;

        Request(List<Sample> samples) {
            this.samples = samples;
            tokens = samples.stream().mapToLong(Sample::length).sum();
        }

        List<float[]> rows() {
            return switch (failure) {
                case null -> rows;
                case Error error -> throw error;
                default -> throw (RuntimeException) failure;
            };
        }
    }

    private final Function<List<Sample>, List<float[]>> network;
    private final int atOnce;
    private final int enoughTokens;
    private final int mostTokens;
    private final Queue<Request> waiting = new ConcurrentLinkedQueue<>();
    private final ReentrantLock turn = new ReentrantLock(true);

    /**
     * @param atOnce how many batches of one call may run at the same time
     * @param enoughTokens a batch that has these takes no further length, since each length in it costs time to plan
     */
    SharedBatches(Function<List<Sample>, List<float[]>> network, int atOnce, int enoughTokens, int mostTokens) {
        this.network = network;
        this.atOnce = atOnce;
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
        var batches = new ArrayList<Request>();
        for (int start = 0;
                start < sorted.size();
                start += batches.getLast().samples.size()) {
            batches.add(new Request(sorted.subList(start, endOfBatch(sorted, start))));
        }
        var rows = new float[samples.size()][];
        Iterator<Integer> places = order.iterator();
        runAll(batches, batch -> {
            batch.rows().forEach(row -> rows[places.next()] = row);
            progress.accept(batch.samples.size());
        });
        return rows;
    }

    /** Hands the requests over in their order, on this thread, as they are served. */
    private void runAll(List<Request> requests, Consumer<Request> served) {
        if (Math.min(atOnce, requests.size()) < 2) {
            requests.forEach(request -> served.accept(await(request)));
            return;
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(
                atOnce, Thread.ofPlatform().daemon().name("halfulp-text").factory())) {
            List<CompletableFuture<Request>> pending = requests.stream()
                    .map(request -> CompletableFuture.supplyAsync(() -> await(request), threads))
                    .toList();
            try {
                pending.forEach(request -> served.accept(request.join()));
            } finally {
                pending.forEach(request -> request.cancel(false));
            }
        }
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

    private Request await(Request request) {
        if (request.tokens >= enoughTokens) {
            serve(List.of(request));
            return request;
        }
        waiting.add(request);
        turn.lock();
        try {
            while (request.rows == null && request.failure == null) {
                serve(takeBatch());
            }
        } finally {
            turn.unlock();
        }
        return request;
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
