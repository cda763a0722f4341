package dev.halfulp.internal.bench.throughput;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bench.OpenBlas;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.WarmUp;
import dev.halfulp.internal.conformance.HardRows;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.spi.Selection;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.VectorUtil;

/** Top-k search beside Lucene's dot product with a heap, and OpenBLAS's product of the same rows and queries. */
public final class ScoringRace implements AutoCloseable {
    private static final int DIMENSION = 768;
    private static final int ROWS_IN_AN_ADD = 50_000;
    private static final List<Search> SEARCHES = List.of(new Search(1, 10), new Search(1, 1000), new Search(64, 10));

    private record Search(int queries, int k) {}

    private final HardRows kind;
    private final Optional<OpenBlas> blas;
    private final Arena arena = Arena.ofShared();
    private final Map<String, VectorIndex> indices = new LinkedHashMap<>();

    /** The rows as Lucene takes them, and as OpenBLAS does. */
    private final float[][] vectors;

    private final MemorySegment matrix;

    private ScoringRace(HardRows kind, int rows, Optional<OpenBlas> blas) {
        this.kind = kind;
        this.blas = blas;
        vectors = new float[rows][];
        matrix = arena.allocate(blas.isPresent() ? (long) rows * DIMENSION * Float.BYTES : 0, 64);
    }

    public static Section run(Testbed testbed, int rows, Stopwatch stopwatch) {
        Optional<OpenBlas> blas = OpenBlas.find();
        blas.ifPresent(peer -> peer.useThreads(1));
        var section = Section.of(
                "scoring",
                "Exact top-k search of " + rows + " x " + DIMENSION + " by dot product",
                "JMH. Embeddings share a mean and have a few large dimensions. The peers run on one thread of the CPU, in"
                        + " f32. Lucene takes every query to a row while that is in the cache. "
                        + blas.map(peer ->
                                        peer.description() + ", only multiplies, in the faster order of the factors.")
                                .orElse("OpenBLAS is left out: " + Tool.OPENBLAS.absence() + "."),
                "rows",
                "queries",
                "k",
                "contender",
                "ms",
                "times as fast as Lucene",
                "as OpenBLAS");
        for (HardRows kind : List.of(HardRows.GAUSSIAN, HardRows.EMBEDDINGS)) {
            try (var race = new ScoringRace(kind, rows, blas)) {
                race.fill(testbed.device());
                SEARCHES.forEach(search -> race.race(section, search, stopwatch));
            }
        }
        return section;
    }

    private void fill(Device device) {
        for (DType storage : List.of(DType.F32, DType.F16)) {
            for (boolean prefilter : new boolean[] {true, false}) {
                VectorIndex index = VectorIndex.create(device, DIMENSION, storage, Metric.DOT);
                indices.put("halfulp " + storage + (prefilter ? "" : ", no prefilter"), index);
                index.setPrefilter(prefilter);
            }
        }
        for (int first = 0; first < vectors.length; first += ROWS_IN_AN_ADD) {
            int count = Math.min(ROWS_IN_AN_ADD, vectors.length - first);
            float[] some = kind.sample(DType.F16, count, DIMENSION, first);
            indices.values().forEach(index -> index.add(some));
            System.arraycopy(split(some), 0, vectors, first, count);
            if (blas.isPresent()) {
                MemorySegment.copy(some, 0, matrix, JAVA_FLOAT, (long) first * DIMENSION * Float.BYTES, some.length);
            }
        }
    }

    private static float[][] split(float[] joined) {
        return IntStream.range(0, joined.length / DIMENSION)
                .mapToObj(row -> Arrays.copyOfRange(joined, row * DIMENSION, (row + 1) * DIMENSION))
                .toArray(float[][]::new);
    }

    private void race(Section section, Search search, Stopwatch stopwatch) {
        float[] batch = kind.sample(DType.F32, search.queries(), DIMENSION, -1);
        float[][] queries = split(batch);
        var rivals = new ArrayList<Runnable>();
        indices.values().forEach(index -> rivals.add(() -> index.search(batch, search.k())));
        rivals.add(() -> searchWithLucene(queries, search.k()));
        long elements = (long) vectors.length * DIMENSION;
        WarmUp.of(rivals.getLast(), elements);
        blas.ifPresent(peer -> rivals.addAll(products(peer, batch)));
        List<Measurement> times = stopwatch.compare(rivals, elements).stream()
                .map(Stopwatch.Timing::time)
                .toList();

        var results = new LinkedHashMap<String, Measurement>();
        indices.keySet().forEach(name -> results.put(name, times.get(results.size())));
        Measurement lucene = times.get(indices.size());
        results.put("Lucene", lucene);
        Optional<Measurement> product =
                times.stream().skip(results.size()).min(Comparator.comparingDouble(Measurement::value));
        product.ifPresent(time -> results.put("OpenBLAS", time));
        results.forEach((name, time) -> section.add(
                kind.name().toLowerCase(Locale.ROOT),
                search.queries(),
                search.k(),
                name,
                time.over(1e6),
                lucene.over(time),
                product.<Object>map(theirs -> theirs.over(time)).orElse(Section.ABSENT)));
    }

    private List<Runnable> products(OpenBlas peer, float[] batch) {
        int count = batch.length / DIMENSION;
        MemorySegment queries = arena.allocateFrom(JAVA_FLOAT, batch);
        MemorySegment scores = arena.allocate(JAVA_FLOAT, (long) count * vectors.length);
        Runnable queriesFirst =
                peer.product(DType.F32, count, DIMENSION, vectors.length, queries, matrix, true, scores);
        return count == 1
                ? List.of(queriesFirst)
                : List.of(
                        queriesFirst,
                        peer.product(DType.F32, vectors.length, DIMENSION, count, matrix, queries, true, scores));
    }

    private List<Selection> searchWithLucene(float[][] queries, int k) {
        List<Selection> best =
                Stream.generate(() -> new Selection(k)).limit(queries.length).toList();
        for (int row = 0; row < vectors.length; row++) {
            for (int query = 0; query < queries.length; query++) {
                best.get(query).offer(VectorUtil.dotProduct(vectors[row], queries[query]), row);
            }
        }
        return best;
    }

    @Override
    public void close() {
        indices.values().forEach(VectorIndex::close);
        arena.close();
    }
}
