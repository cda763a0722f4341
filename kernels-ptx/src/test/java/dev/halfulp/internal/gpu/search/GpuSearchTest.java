package dev.halfulp.internal.gpu.search;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.HardRows;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.search.QueryCoder;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.prefilter.CodedQuery;
import dev.halfulp.internal.prefilter.RowCoder;
import dev.halfulp.internal.ptx.CudaProvider;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.scoring.Hits;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import dev.halfulp.simulator.SimulatedDriver;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Searches on a simulated card that prefilters any index, and whose buffers are so small that a few thousand rows make several
 * segments and stretches. None of this is a GPU run.
 */
class GpuSearchTest {
    private static final SharedLoops ON_HOST = new SharedLoops(new BytecodeEmitter());

    private static final int DIMENSION = 40;

    private final SimulatedDriver driver = new SimulatedDriver();
    private final GpuBackend backend = new GpuBackend(answering(
            Driver.class,
            ((GpuBackend) new CudaProvider(() -> driver).open(0, 1)).driver(),
            Map.of("maxBytes", 1L << 19)));
    private final Device card =
            Internals.device(answering(Backend.class, backend, Map.of("prefilters", true, "hasRoomToSpare", true)));
    private final Device cpu = Device.open("cpu");

    /** A proxy for an object, which gives fixed answers to the methods of some names. */
    private static <T> T answering(Class<T> type, T object, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, arguments) -> answers.containsKey(method.getName())
                        ? answers.get(method.getName())
                        : method.invoke(object, arguments)));
    }

    @AfterEach
    void everythingIsGivenBack() {
        card.close();
        cpu.close();
        assertEquals(List.of(), driver.complaints());
        assertEquals(0, driver.resourcesHeld());
    }

    private static VectorIndex index(Device device, Metric metric, HardRows kind, int rows) {
        VectorIndex index = VectorIndex.create(device, DIMENSION, DType.F16, metric);
        index.add(kind.sample(DType.F16, rows, DIMENSION, 1));
        return index;
    }

    private static List<String> list(Hits hits) {
        return IntStream.range(0, hits.queries())
                .boxed()
                .flatMap(query -> IntStream.range(0, hits.count(query))
                        .mapToObj(rank -> query + " " + hits.id(query, rank) + " " + hits.score(query, rank)))
                .toList();
    }

    private void check(
            VectorIndex expected, VectorIndex actual, int waits, int launches, Function<VectorIndex, Hits> search) {
        int waitsBefore = driver.waits();
        int launchesBefore = driver.launches();
        assertEquals(list(search.apply(expected)), list(search.apply(actual)));
        assertEquals(
                List.of(waits, launches), List.of(driver.waits() - waitsBefore, driver.launches() - launchesBefore));
    }

    /** Segments have 4,096 rows, and so do stretches. Without the first rows, the first stretch ends within the second segment. */
    @Test
    void hitsAreMergedOnTheCardAcrossSegmentsAndStretches() {
        float[] queries = HardRows.EMBEDDINGS.sample(DType.F32, 2, DIMENSION, 2);
        var allowed = new BitSet();
        allowed.set(700, 9000);
        try (VectorIndex expected = index(cpu, Metric.COSINE, HardRows.DRIFTING_MEAN, 9001);
                VectorIndex actual = index(card, Metric.COSINE, HardRows.DRIFTING_MEAN, 9001)) {
            Hits best = expected.search(queries, 3);
            long[] removed = LongStream.of(best.id(0, 0), best.id(1, 2), 4095, 4096, 8999)
                    .toArray();
            expected.remove(removed);
            actual.remove(removed);
            // Each stretch codes the queries and finds thresholds, and each piece is bounded and scored.
            check(expected, actual, 1, 3 * 2 + 3 * 2 + 1, index -> index.search(queries, 20));
            check(expected, actual, 1, 3 * 2 + 5 * 2 + 1, index -> index.search(queries, 7, allowed));
            actual.setPrefilter(false);
            check(expected, actual, 1, 3 * 2 + 5, index -> index.search(queries, 300, allowed));
        }
    }

    /** The third list is long enough to be a scan of its own, and the others share a launch in each of two segments. */
    @Test
    void candidatesOfManyQueriesAreScoredTogether() {
        float[] queries = HardRows.GAUSSIAN.sample(DType.F32, 5, DIMENSION, 2);
        long[][] candidates = {
            {4500, 4097},
            {},
            LongStream.range(0, 4200).toArray(),
            LongStream.range(4080, 4120).toArray(),
            {7, 4097, 9}
        };
        try (VectorIndex expected = index(cpu, Metric.COSINE, HardRows.GAUSSIAN, 4600);
                VectorIndex actual = index(card, Metric.COSINE, HardRows.GAUSSIAN, 4600)) {
            check(expected, actual, 1, 4 + 2, index -> index.rescore(queries, candidates, 30));
        }
    }

    /** All rows tie for the zero query. */
    @Test
    void aQueryWithTooManySurvivorsIsScannedInFull() {
        var queries = new float[3 * DIMENSION];
        System.arraycopy(HardRows.GAUSSIAN.sample(DType.F32, 1, DIMENSION, 2), 0, queries, 0, DIMENSION);
        System.arraycopy(HardRows.GAUSSIAN.sample(DType.F32, 1, DIMENSION, 3), 0, queries, 2 * DIMENSION, DIMENSION);
        var zero = new float[DIMENSION];
        try (VectorIndex expected = index(cpu, Metric.DOT, HardRows.GAUSSIAN, 600);
                VectorIndex actual = index(card, Metric.DOT, HardRows.GAUSSIAN, 600)) {
            check(expected, actual, 2, 6, index -> index.search(queries, 5));
            check(expected, actual, 2, 6, index -> index.search(zero, 5));
            // After a search that the prefilter has only slowed, it sits some out.
            for (int skipped = 0; skipped < 4; skipped++) {
                check(expected, actual, 1, 1, index -> index.search(zero, 5));
            }
            check(expected, actual, 2, 6, index -> index.search(zero, 5));
        }
    }

    /** The host's weights are the ones that ScoreBoundTest holds to every score. The card adds its f64 sums in another order. */
    @ParameterizedTest
    @EnumSource
    void theCardCodesQueriesAsTheHostDoes(HardRows kind) {
        int stride = 320;
        int count = 5;
        float[] queries = kind.sample(DType.F32, count, stride, 2);
        queries[0] = 0x1p41f;
        float[] centre = RowCoder.centreOf(kind.sample(DType.F32, 9, stride, 1), null, stride);
        for (boolean distances : new boolean[] {false, true}) {
            var schedule = new QueryCodeSchedule(distances);
            var coded = new int[QueryCodeSchedule.words(stride, count)];
            try (Memory ofQueries = backend.upload(MemorySegment.ofArray(queries));
                    Memory ofCentre = backend.upload(MemorySegment.ofArray(centre));
                    Memory result = backend.allocate((long) coded.length * Integer.BYTES)) {
                backend.launch(
                        schedule,
                        () -> schedule.program(Dialect.PTX),
                        count,
                        List.of(ofQueries, ofCentre, result),
                        stride,
                        count,
                        count);
                result.read(0, MemorySegment.ofArray(coded));
            }
            for (int query = 0; query < count; query++) {
                CodedQuery expected;
                try (var scratch = new Scratch()) {
                    expected = new QueryCoder(centre, distances, Codes.LEVELS, ON_HOST, scratch).code(queries, query);
                }
                for (int k = 0; k < 2 * CodedQuery.WEIGHTS; k++) {
                    float weight =
                            (k < CodedQuery.WEIGHTS ? expected.upper() : expected.lower())[k % CodedQuery.WEIGHTS];
                    float actual = Float.intBitsToFloat(coded[query * QueryCodeSchedule.HEADER + k]);
                    assertEquals(weight, actual, Float.isFinite(weight) ? Math.ulp(weight) : 0, "weight " + k);
                }
                for (int word = 0; expected.upper()[Codes.STEP] != 0 && word < expected.words().length; word++) {
                    assertEquals(expected.words()[word], coded[(QueryCodeSchedule.HEADER + word) * count + query]);
                }
            }
        }
    }
}
