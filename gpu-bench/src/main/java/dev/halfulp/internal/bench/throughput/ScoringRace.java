package dev.halfulp.internal.bench.throughput;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bench.Inputs;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.WarmUp;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.spi.Selection;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.VectorUtil;

/** Top-k search beside Lucene's dot product with a heap. */
public final class ScoringRace {
    private static final int DIMENSION = 768;
    private static final int K = 10;
    private static final List<Integer> QUERIES = List.of(1, 64);

    private ScoringRace() {}

    /** On the CPU it runs on one thread, and then on as many as the device has. */
    public static Section run(Testbed testbed, int rows, Stopwatch stopwatch) {
        var section = Section.of(
                "scoring",
                "Exact top-" + K + " search of " + rows + " x " + DIMENSION + " by dot product",
                "JMH. Lucene runs on one thread of the CPU, and takes every query to a row while that is in the cache.",
                "contender",
                "queries",
                "ms",
                "times as fast as Lucene",
                "GB/s",
                "GFLOP/s");
        float[][] vectors =
                IntStream.range(0, rows).mapToObj(ScoringRace::vector).toArray(float[][]::new);
        try (Device single = testbed.isCpu() ? Device.open("cpu", 1, Long.MAX_VALUE) : null) {
            var indices = new LinkedHashMap<String, VectorIndex>();
            for (DType storage : List.of(DType.F32, DType.F16)) {
                if (single != null) {
                    indices.put("halfulp " + storage + ", 1 thread", fill(single, storage, vectors));
                }
                indices.put("halfulp " + storage + ", whole device", fill(testbed.device(), storage, vectors));
            }
            QUERIES.forEach(queries -> race(section, indices, vectors, queries, stopwatch));
            indices.values().forEach(VectorIndex::close);
        }
        return section;
    }

    private static void race(
            Section section, Map<String, VectorIndex> indices, float[][] vectors, int count, Stopwatch stopwatch) {
        float[][] queries =
                IntStream.range(0, count).mapToObj(query -> vector(-1 - query)).toArray(float[][]::new);
        float[] batch = joined(queries, 0, count);
        var rivals = new LinkedHashMap<String, Runnable>();
        indices.forEach((name, index) -> rivals.put(name, () -> index.search(batch, K)));
        rivals.put("Lucene", () -> searchWithLucene(vectors, queries));
        WarmUp.of(rivals.get("Lucene"), (long) vectors.length * DIMENSION);
        double elements = (double) vectors.length * DIMENSION;
        List<Stopwatch.Timing> all = stopwatch.compare(List.copyOf(rivals.values()), (long) elements);
        Iterator<Stopwatch.Timing> timings = all.iterator();
        for (String name : rivals.keySet()) {
            Measurement time = timings.next().time();
            double nanos = time.value();
            section.add(
                    name,
                    count,
                    time.over(1e6),
                    all.getLast().time().over(time),
                    elements * (name.contains("F16") ? 2 : 4) / nanos,
                    2 * elements * count / nanos);
        }
    }

    private static List<Selection> searchWithLucene(float[][] vectors, float[][] queries) {
        List<Selection> best =
                Stream.generate(() -> new Selection(K)).limit(queries.length).toList();
        for (int row = 0; row < vectors.length; row++) {
            for (int query = 0; query < queries.length; query++) {
                best.get(query).offer(VectorUtil.dotProduct(vectors[row], queries[query]), row);
            }
        }
        return best;
    }

    private static VectorIndex fill(Device device, DType storage, float[][] vectors) {
        VectorIndex index = VectorIndex.create(device, DIMENSION, storage, Metric.DOT);
        int step = 50_000;
        for (int from = 0; from < vectors.length; from += step) {
            index.add(joined(vectors, from, Math.min(from + step, vectors.length)));
        }
        return index;
    }

    private static float[] joined(float[][] vectors, int from, int to) {
        var all = new float[(to - from) * DIMENSION];
        IntStream.range(from, to)
                .forEach(row -> System.arraycopy(vectors[row], 0, all, (row - from) * DIMENSION, DIMENSION));
        return all;
    }

    private static float[] vector(int seed) {
        return Inputs.sample(DIMENSION, seed, random -> random.nextFloat(-1, 1));
    }
}
