package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.Matrix;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.tensor.memory.Engine;
import dev.halfulp.internal.tensor.memory.Pins;
import dev.halfulp.internal.tensor.memory.Storage;
import dev.halfulp.scoring.LinearModel;
import dev.halfulp.scoring.Link;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import dev.halfulp.simulator.SimulatedDriver;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How often the host waits, and what it may touch meanwhile, against the stand-in driver. None of this is a GPU run. */
class QueueTest {
    private final SimulatedDriver driver = new SimulatedDriver();
    private final Backend backend = new CudaProvider(() -> driver).open(0, 1);
    private final Device card = Internals.device(backend);

    @AfterEach
    void everythingIsGivenBack() {
        card.close();
        assertEquals(
                List.of(),
                driver.complaints().stream()
                        .filter(each -> !each.endsWith("out of memory"))
                        .toList());
        assertEquals(0, driver.resourcesHeld());
    }

    private void assertCounts(int waits, int launches, Runnable call) {
        int waitsBefore = driver.waits();
        int launchesBefore = driver.launches();
        call.run();
        assertEquals(
                List.of(waits, launches), List.of(driver.waits() - waitsBefore, driver.launches() - launchesBefore));
    }

    private static float[] sample(int length) {
        var random = new SplittableRandom(length);
        var values = new float[length];
        IntStream.range(0, length).forEach(i -> values[i] = random.nextFloat(-1, 1));
        return values;
    }

    @Test
    void expressionsWaitOnceForEachResultThatTheHostNeeds() {
        Buffer x = card.upload(sample(3000));
        Matrix table = x.asMatrix(30, 100);
        assertCounts(1, 1, x::sum);
        assertCounts(1, 1, x::argmax);
        assertCounts(2, 2, x::variance);
        assertCounts(2, 2, x::logSumExp);
        assertCounts(1, 3, () -> table.argmax(Axis.PER_COLUMN));
        assertCounts(1, 5, () -> table.assign(table.softmax(Axis.PER_COLUMN)));
        assertCounts(1, 1, () -> x.assign(x.softmax()));
    }

    @Test
    void workAlongShortRowsIsOneKernel() {
        Matrix table = card.upload(sample(3000)).asMatrix(30, 100);
        Buffer line = card.allocate(DType.F32, 30);
        assertCounts(1, 1, () -> table.assign(table.softmax(Axis.PER_ROW)));
        assertCounts(1, 1, () -> line.assign(table.logSumExp(Axis.PER_ROW)));
        assertCounts(1, 1, () -> line.assign(table.variance(Axis.PER_ROW)));
    }

    @Test
    void aProductAndItsEpilogueAreOneKernel() {
        Matrix a = card.upload(sample(16 * 12)).asMatrix(16, 12);
        Expr bias = card.upload(sample(16)).broadcast(Axis.PER_COLUMN);
        Buffer result = card.allocate(DType.F32, 16 * 16);
        assertCounts(1, 1, () -> result.assign(a.matmul(a.transpose()).add(bias).max(0)));
    }

    @Test
    void aModelGoesOverItsRowsOnceForAllOutputs() {
        try (LinearModel model =
                LinearModel.create(card, DType.F32, new double[100 * 8], new double[100], Link.IDENTITY)) {
            assertCounts(1, 1, () -> model.predict(sample(5 * 8)));
        }
    }

    @Test
    void aSearchWaitsOnceHoweverManySegmentsAndQueries() {
        try (VectorIndex index = VectorIndex.create(card, 64, DType.F32, Metric.DOT)) {
            for (int segment = 0; segment < 3; segment++) {
                assertCounts(1, 0, () -> index.add(sample(256 * 64)));
            }
            assertCounts(1, 3, () -> index.search(sample(64), 5));
            long[] ids = {1, 300, 700};
            assertCounts(1, 3, () -> index.rescore(sample(2 * 64), new long[][] {ids, ids}, 2));
        }
    }

    @Test
    void memoryThatIsClosedUnderAQueuedKernelIsNotLentToAnotherThread() {
        Buffer x = card.upload(new float[] {1, 2});
        Buffer y = card.allocate(DType.F32, 2);
        Internals.engine(card).runBatch(() -> {
            y.assign(x.add(1));
            // The other thread's call ends while this one's kernel has not run, so neither waits for the other.
            assertEquals(
                    20,
                    CompletableFuture.supplyAsync(
                                    () -> {
                                        x.close();
                                        return card.upload(new float[] {10, 10}).sum();
                                    },
                                    work -> Thread.ofPlatform().start(work))
                            .join());
        });
        assertArrayEquals(new float[] {2, 3}, y.toFloatArray());
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theReaderOfACacheEndsWhileEveryQueueWaitsToEvictIt() {
        int queues = 8;
        try (var engine = new Engine(new CudaProvider(() -> driver).open(0, 1), 1 << 20)) {
            Storage cache = Storage.cache(engine, Type.I32, 250_000).orElseThrow();
            var queued = new Phaser(queues + 1);
            List<CompletableFuture<Void>> evictors;
            try (var pins = new Pins()) {
                Memory read = pins.ofCache(cache).orElseThrow();
                Runnable evictor = () -> engine.runBatch(() -> {
                    Storage.zeros(engine, Type.I32, 1).close();
                    queued.arriveAndAwaitAdvance();
                    Storage.zeros(engine, Type.I32, 20_000).close();
                });
                evictors = IntStream.range(0, queues)
                        .mapToObj(_ -> CompletableFuture.runAsync(
                                evictor, work -> Thread.ofPlatform().start(work)))
                        .toList();
                queued.arriveAndAwaitAdvance();
                read.write(0, MemorySegment.ofArray(new int[] {7}));
                var back = new int[1];
                read.read(0, MemorySegment.ofArray(back));
                assertEquals(7, back[0]);
            }
            evictors.forEach(CompletableFuture::join);
            assertEquals(0, engine.bytesInUse());
        }
    }

    @Test
    void temporariesAreReusedWithinACall() {
        Internals.engine(card).runBatch(() -> {
            card.allocate(DType.F32, 1 << 20).close();
            long held = driver.resourcesHeld();
            assertCounts(0, 0, () -> card.allocate(DType.F32, 1 << 20).close());
            assertEquals(held, driver.resourcesHeld());
        });
    }

    @Test
    void aFullCardWaitsForWhatTheCallHasClosed() {
        Internals.engine(card).runBatch(() -> {
            card.allocate(DType.F32, 40 << 20).close();
            assertCounts(1, 0, () -> card.allocate(DType.F32, 30 << 20).close());
        });
    }

    @Test
    void aTransferLongerThanThePinnedMemoryArrivesWhole() {
        float[] values = sample(3_500_001);
        assertArrayEquals(values, card.upload(values).toFloatArray());
    }
}
