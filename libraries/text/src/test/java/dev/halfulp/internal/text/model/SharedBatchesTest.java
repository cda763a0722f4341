package dev.halfulp.internal.text.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.halfulp.internal.text.tokenizer.Encoding;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The network here gives each sample its length, and fails for a length of 9. */
@Timeout(60)
class SharedBatchesTest {
    private final List<List<Integer>> seen = new ArrayList<>();
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final AtomicInteger done = new AtomicInteger();
    private final SharedBatches batches = new SharedBatches(this::network, 1, 12, 20);

    private List<float[]> network(List<Sample> samples) {
        gate.join();
        seen.add(samples.stream().map(Sample::length).toList());
        return rowsOf(samples);
    }

    private static List<float[]> rowsOf(List<Sample> samples) {
        if (samples.stream().anyMatch(sample -> sample.length() == 9)) {
            throw new IllegalStateException();
        }
        return samples.stream().map(sample -> new float[] {sample.length()}).toList();
    }

    private float[][] run(int... lengths) {
        return batches.run(samples(lengths), done::addAndGet);
    }

    private static List<Sample> samples(int... lengths) {
        return IntStream.of(lengths)
                .mapToObj(length -> new Sample(new Encoding(new int[length], new int[length], false), 0))
                .toList();
    }

    private FutureTask<float[][]> startAndLetWait(int length) {
        var call = new FutureTask<>(() -> run(length));
        Thread thread = Thread.ofPlatform().start(call);
        while (thread.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        return call;
    }

    @Test
    void fillsBatchesInOrderOfLengthAndAnswersInTheCallersOrder() {
        gate.complete(null);
        assertArrayEquals(new float[][] {{30}, {5}, {4}, {6}, {5}, {5}, {4}}, run(30, 5, 4, 6, 5, 5, 4));
        assertEquals(List.of(List.of(4, 4, 5, 5), List.of(5, 6), List.of(30)), seen);
        run(4, 4, 4, 5);
        assertEquals(List.of(List.of(4, 4, 4), List.of(5)), seen.subList(3, 5));
        assertEquals(11, done.get());
    }

    @Test
    void fullBatchesRunAtOnceAndAreReportedInOrderOnTheCallersThread() {
        var both = new Phaser(2);
        var concurrent = new SharedBatches(
                samples -> {
                    both.arriveAndAwaitAdvance();
                    return rowsOf(samples);
                },
                2,
                12,
                20);
        var reports = new ArrayList<List<Object>>();
        float[][] rows =
                concurrent.run(samples(14, 6, 6), count -> reports.add(List.of(count, Thread.currentThread())));
        assertArrayEquals(new float[][] {{14}, {6}, {6}}, rows);
        assertEquals(List.of(List.of(2, Thread.currentThread()), List.of(1, Thread.currentThread())), reports);
    }

    @Test
    void theFailureOfABatchOnAnotherThreadIsTheCalls() {
        var concurrent = new SharedBatches(SharedBatchesTest::rowsOf, 2, 12, 20);
        assertThrows(IllegalStateException.class, () -> concurrent.run(samples(12, 9, 14, 15), _ -> {}));
    }

    @Test
    void waitingCallsShareABatchAndOneFailureSparesTheOthers() throws Exception {
        List<FutureTask<float[][]>> calls =
                IntStream.of(1, 5, 7, 9, 2).mapToObj(this::startAndLetWait).toList();
        gate.complete(null);
        assertThrows(ExecutionException.class, calls.get(3)::get);
        assertEquals(7, calls.get(2).get()[0][0]);
        assertEquals(2, calls.get(4).get()[0][0]);
        assertEquals(List.of(List.of(1), List.of(5, 7), List.of(9, 2), List.of(9), List.of(2)), seen);
    }
}
