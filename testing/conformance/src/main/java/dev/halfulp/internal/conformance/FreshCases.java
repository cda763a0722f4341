package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.scoring.Hits;
import dev.halfulp.scoring.LinearModel;
import dev.halfulp.scoring.Link;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.Predictions;
import dev.halfulp.scoring.VectorIndex;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Threads that start together on something that nothing has used yet, so that one finds what another is still uploading. */
final class FreshCases {
    private static final int THREADS = 4;
    private static final int ROWS = 5;
    private static final int WIDTH = 24;

    private FreshCases() {}

    static List<Case> all(Scale scale) {
        int rounds = scale == Scale.NORMAL ? 20 : 1;
        Map<String, Tensor> table = Map.of("x", Tensor.of(floats(ROWS * 3), ROWS, 3));
        Tensor ids = Tensor.of(new long[] {1, 1, 0}, 1, 3);
        return List.of(
                model("pipeline", rounds, ModelCases::pipeline, table, true),
                model("forest", rounds, () -> SampleModels.forest(5, 200, 3, 2), table, false),
                model("network", rounds, () -> SampleModels.network(3, 12, 4), table, false),
                model(
                        "encoder",
                        rounds,
                        () -> SampleModels.encoder(11, 1, 2, WIDTH),
                        Map.of("ids", ids, "mask", ids),
                        false),
                new Case("threads start on a fresh linear model", buffers -> linear(buffers.device, rounds), false),
                new Case("threads start on a fresh index", buffers -> index(buffers.device, rounds), false),
                new Case("another thread reads an upload that is only queued", FreshCases::queuedUpload),
                new Case("more threads than queues wait for each other", FreshCases::moreCallsThanQueues));
    }

    private static float[] floats(int count) {
        var values = new float[count];
        for (int k = 0; k < count; k++) {
            values[k] = (k * 37 % 101 - 50) / 64f;
        }
        return values;
    }

    private static Case model(
            String name, int rounds, Supplier<byte[]> source, Map<String, Tensor> inputs, boolean core) {
        return new Case(
                "threads start on a fresh ONNX " + name,
                buffers -> {
                    byte[] file = source.get();
                    for (int round = 0; round < rounds; round++) {
                        try (Model model = Model.load(buffers.device, file)) {
                            sameTogetherAsAlone(() -> model.run(inputs).values().stream()
                                    .flatMapToDouble(tensor -> Arrays.stream(tensor.toDoubleArray()))
                                    .toArray());
                        }
                    }
                },
                core);
    }

    private static void linear(Device device, int rounds) {
        double[] weights =
                IntStream.range(0, 3 * WIDTH).mapToDouble(k -> k % 7 - 3).toArray();
        for (int round = 0; round < rounds; round++) {
            try (LinearModel model = LinearModel.create(device, DType.F32, weights, new double[3], Link.IDENTITY)) {
                sameTogetherAsAlone(() -> {
                    Predictions predictions = model.predict(floats(ROWS * WIDTH));
                    return IntStream.range(0, ROWS)
                            .mapToDouble(row -> predictions.margin(row, row % 3))
                            .toArray();
                });
            }
        }
    }

    private static void index(Device device, int rounds) {
        for (int round = 0; round < rounds; round++) {
            try (VectorIndex index = VectorIndex.create(device, WIDTH, DType.F32, Metric.COSINE)) {
                index.add(floats(70 * WIDTH));
                sameTogetherAsAlone(() -> {
                    Hits hits = index.search(floats(WIDTH), 3);
                    return IntStream.range(0, 3)
                            .mapToDouble(rank -> hits.id(0, rank) + hits.score(0, rank))
                            .toArray();
                });
            }
        }
    }

    private static void sameTogetherAsAlone(Supplier<double[]> call) {
        var start = new Phaser(THREADS);
        List<double[]> together = onThreads(THREADS, () -> {
            start.arriveAndAwaitAdvance();
            return call.get();
        });
        double[] alone = call.get();
        together.forEach(
                result -> Expect.that(Arrays.equals(alone, result), "a first call gives what a later one does"));
    }

    private static <T> List<T> onThreads(int threads, Supplier<T> work) {
        return Stream.generate(() -> CompletableFuture.supplyAsync(
                        work, task -> Thread.ofPlatform().daemon().start(task)))
                .limit(threads)
                .toList()
                .stream()
                .map(thread -> thread.orTimeout(5, TimeUnit.MINUTES).join())
                .toList();
    }

    /** The threads take turns in the worst order: each uses what the other has only queued. */
    private static void queuedUpload(Buffers buffers) {
        Buffer copy = buffers.zeros(DType.F32, 3);
        Internals.engine(buffers.device).runBatch(() -> {
            Buffer x = buffers.of(DType.F32, 1, 2, 4);
            Expect.same(7, onThreads(1, x::sum).getFirst(), "the sum of a queued upload");
            x.assign(x.add(1));
            Expect.same(10, onThreads(1, x::sum).getFirst(), "the sum of a queued result");
            copy.assign(x.add(1));
            onThreads(1, () -> {
                x.assign(x.add(100));
                return x;
            });
        });
        Expect.same(new double[] {3, 4, 6}, copy, "what was queued before another thread changed its input");
    }

    /** Each has queued work when it waits for the others, as a call has that waits for a lock or for memory. */
    private static void moreCallsThanQueues(Buffers buffers) {
        int threads = 12;
        var all = new Phaser(threads);
        List<Double> sums = onThreads(
                threads,
                () -> Internals.engine(buffers.device).batch(() -> {
                    try (Buffer own = buffers.device.upload(new float[] {1, 2, 4})) {
                        all.arriveAndAwaitAdvance();
                        return own.sum();
                    }
                }));
        sums.forEach(sum -> Expect.same(7, sum, "a sum among twelve calls"));
    }
}
