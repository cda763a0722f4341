package dev.halfulp.internal.conformance;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.scoring.Segment;
import dev.halfulp.internal.spi.Selection;
import dev.halfulp.scoring.Hits;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Searches behind the int8 prefilter, against the full scan. Most code a segment whatever its size, which an index would not. */
final class PrefilterCases {
    /** Numbers of queries that reach every tile size of a GPU, and every group size of the CPU. */
    private static final int[] QUERIES = {1, 3, 5, 17, 70, 2, 1, 4, 13, 3};

    private PrefilterCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        int turn = 0;
        for (HardRows kind : HardRows.values()) {
            for (Metric metric : Metric.values()) {
                for (DType storage : List.of(DType.F32, DType.F16)) {
                    // Below the normal scale each kind of rows has one metric and storage, in turn.
                    if (scale == Scale.NORMAL || turn % 6 == turn / 6 % 6) {
                        int queries = QUERIES[turn / 6 % QUERIES.length];
                        var format = new RowFormat(
                                scale == Scale.NORMAL ? 380 : scale == Scale.SMALL ? 100 : 50,
                                storage,
                                metric == Metric.COSINE,
                                metric == Metric.L2);
                        int rows = scale == Scale.NORMAL ? 4000 : scale == Scale.SMALL ? 140 : 70;
                        cases.add(new Case(
                                "prefiltered " + metric + " search of " + kind + " in " + storage,
                                buffers -> search(buffers.device, format, kind, rows, queries),
                                turn < 18 && turn % 6 == turn / 6));
                    }
                    turn++;
                }
            }
        }
        for (Metric metric : scale == Scale.TINY ? List.<Metric>of() : List.of(Metric.values())) {
            if (scale == Scale.NORMAL || metric == Metric.DOT) {
                cases.add(new Case(
                        "rows that cannot be " + metric + " hits are not read",
                        buffers -> unreadRows(buffers.device, metric),
                        metric == Metric.DOT));
            }
        }
        if (scale == Scale.NORMAL) {
            cases.add(new Case("prefiltered search for many queries", buffers -> manyQueries(buffers.device), false));
            cases.add(new Case(
                    "prefiltered search of long rows",
                    buffers -> search(
                            buffers.device, new RowFormat(2100, DType.F32, false, true), HardRows.GAUSSIAN, 2000, 2),
                    false));
            cases.add(
                    new Case("a large index with and without its prefilter", buffers -> large(buffers.device), false));
        }
        return cases;
    }

    private static void requirePrefilter(Device device) {
        if (!Internals.engine(device).backend().prefilters(Integer.MAX_VALUE, Integer.MAX_VALUE, 1 << 12)) {
            throw new Case.Skipped("this device has no prefilter");
        }
    }

    private static void search(Device device, RowFormat format, HardRows kind, int rows, int count) {
        requirePrefilter(device);
        float[] queries = format.queries(kind.sample(DType.F32, count, format.dimension(), 2), 0, count);
        int[] most = IntStream.range(3, rows).filter(row -> row % 7 != 0).toArray();
        try (Segment segment = Segment.allocate(device, format, 0, rows)) {
            format.store(kind.sample(format.storage(), rows, format.dimension(), 1), 0, rows, segment, 0);
            for (int[] chosen : Arrays.asList(null, most)) {
                int k = chosen == null ? 3 : 10;
                segment.copy().close();
                List<List<Selection.Hit>> expected = scan(segment, format, chosen, queries, k);
                segment.copy().extend(segment, format, rows / 2);
                segment.copy().extend(segment, format, rows);
                List<List<Selection.Hit>> actual = scan(segment, format, chosen, queries, k);
                Expect.that(expected.equals(actual), "the hits are " + expected + ", not " + actual);
            }
        }
    }

    static List<List<Selection.Hit>> scan(Segment segment, RowFormat format, int[] chosen, float[] queries, int k) {
        List<Selection> best = Stream.generate(() -> new Selection(k))
                .limit(queries.length / format.stride())
                .toList();
        segment.scan(format, chosen, chosen == null ? segment.capacity() : chosen.length, queries, best);
        return best.stream().map(Selection::bestFirst).toList();
    }

    /** Searches with more scores than a GPU holds at a time. */
    private static void manyQueries(Device device) {
        int rows = 17_000;
        var format = new RowFormat(64, DType.F16, false, false);
        float[] queries = HardRows.GAUSSIAN.sample(DType.F32, format.queryBatch(), format.dimension(), 2);
        try (Segment segment = Segment.allocate(device, format, 0, rows)) {
            format.store(HardRows.GAUSSIAN.sample(DType.F16, rows, format.dimension(), 1), 0, rows, segment, 0);
            List<List<Selection.Hit>> expected = scan(segment, format, null, queries, 5);
            float[] last = Arrays.copyOfRange(queries, queries.length - format.stride(), queries.length);
            Expect.that(
                    expected.getLast()
                            .equals(scan(segment, format, null, last, 5).getFirst()),
                    "a query has the same hits alone");
            requirePrefilter(device);
            segment.copy().extend(segment, format, rows);
            Expect.that(expected.equals(scan(segment, format, null, queries, 5)), "the prefilter changes no hit");
        }
    }

    /** Behind the copy's back, a late row becomes the query itself. Only a scan that reads that row finds it. */
    private static void unreadRows(Device device, Metric metric) {
        requirePrefilter(device);
        int rows = 6000;
        var format = new RowFormat(256, DType.F32, metric == Metric.COSINE, metric == Metric.L2);
        float[] query = HardRows.EMBEDDINGS.sample(DType.F32, 1, format.dimension(), 2);
        float[] padded = format.queries(query, 0, 1);
        try (Segment segment = Segment.allocate(device, format, 0, rows)) {
            format.store(HardRows.EMBEDDINGS.sample(DType.F32, rows, format.dimension(), 1), 0, rows, segment, 0);
            segment.copy().extend(segment, format, rows);
            List<Selection.Hit> all = scan(segment, format, null, padded, rows).getFirst();
            int late = (int) all.reversed().stream()
                    .filter(hit -> hit.id() > 5000 && hit.id() < 5900)
                    .findFirst()
                    .orElseThrow()
                    .id();
            for (int i = 0; metric == Metric.DOT && i < query.length; i++) {
                query[i] *= 4;
            }
            format.store(query, 0, 1, segment, late);
            Expect.that(
                    all.subList(0, 3)
                            .equals(scan(segment, format, null, padded, 3).getFirst()),
                    "the row is not read");
            segment.copy().close();
            Expect.that(
                    scan(segment, format, null, padded, 1).getFirst().getFirst().id() == late, "a full scan finds it");
        }
    }

    /** Its segments are a small one, which has no copy, and large ones. Some rows are removed. */
    private static void large(Device device) {
        requirePrefilter(device);
        int dimension = 256;
        float[] queries = HardRows.EMBEDDINGS.sample(DType.F32, 12, dimension, 0);
        try (VectorIndex index = VectorIndex.create(device, dimension, DType.F32, Metric.COSINE)) {
            for (int rows : new int[] {100, 40_001, 35_000}) {
                index.add(HardRows.EMBEDDINGS.sample(DType.F32, rows, dimension, rows));
            }
            index.remove(LongStream.range(0, 3000).map(id -> id * 11).toArray());
            long withCopies = device.bytesInUse();
            List<String> filtered = searches(index, queries);
            index.setPrefilter(false);
            Expect.that(device.bytesInUse() < withCopies, "the copies are freed");
            Expect.that(filtered.equals(searches(index, queries)), "the prefilter changes no hit");
        }
    }

    private static List<String> searches(VectorIndex index, float[] queries) {
        var lines = new ArrayList<String>();
        for (Hits hits : List.of(
                index.search(Arrays.copyOf(queries, index.dimension()), 10),
                index.search(queries, 10),
                index.search(Arrays.copyOf(queries, 3 * index.dimension()), 500))) {
            for (int query = 0; query < hits.queries(); query++) {
                for (int rank = 0; rank < hits.count(query); rank++) {
                    lines.add(hits.id(query, rank) + " " + hits.score(query, rank));
                }
            }
        }
        return lines;
    }
}
