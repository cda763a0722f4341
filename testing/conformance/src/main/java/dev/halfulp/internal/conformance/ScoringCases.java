package dev.halfulp.internal.conformance;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.Expr;
import dev.halfulp.Matrix;
import dev.halfulp.scoring.Hits;
import dev.halfulp.scoring.LinearModel;
import dev.halfulp.scoring.Link;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.Predictions;
import dev.halfulp.scoring.Scaling;
import dev.halfulp.scoring.VectorIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Search and linear models. */
final class ScoringCases {
    private ScoringCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        for (DType storage : List.of(DType.F32, DType.F16)) {
            for (Metric metric : scale == Scale.TINY
                    ? List.of(storage == DType.F32 ? Metric.COSINE : Metric.L2)
                    : List.of(Metric.values())) {
                cases.add(new Case(
                        metric + " search in " + storage,
                        buffers -> search(buffers.device, storage, metric, 100, scale == Scale.TINY ? 20 : 150),
                        (metric == Metric.COSINE) == (storage == DType.F32)));
            }
            cases.add(new Case(
                    "search of long " + storage + " rows",
                    buffers -> search(
                            buffers.device,
                            storage,
                            storage == DType.F32 ? Metric.L2 : Metric.DOT,
                            scale == Scale.TINY ? 1030 : 6200,
                            13)));
        }
        cases.add(new Case(
                "search of rows that fill a tile", buffers -> search(buffers.device, DType.F32, Metric.DOT, 128, 20)));
        cases.add(new Case("awkward searches", buffers -> awkward(buffers.device)));
        cases.add(new Case(
                "many equal rows",
                buffers -> equalRows(buffers.device, scale == Scale.NORMAL ? 1_000_000 : scale.length)));
        if (scale == Scale.NORMAL) {
            cases.add(new Case("long lists of hits with ties", buffers -> longLists(buffers.device)));
        }
        for (DType dtype : List.of(DType.F32, DType.F64)) {
            for (int features : scale == Scale.TINY ? List.of(70) : List.of(70, 768, 2101)) {
                cases.add(new Case(
                        "a model of " + features + " features in " + dtype,
                        buffers -> manyOutputs(buffers, new Plain(dtype), features),
                        false));
            }
        }
        cases.add(new Case("linear models", buffers -> models(buffers.device)));
        return cases;
    }

    private static float[] floats(double... values) {
        var floats = new float[values.length];
        IntStream.range(0, values.length).forEach(i -> floats[i] = (float) values[i]);
        return floats;
    }

    private static void search(Device device, DType storage, Metric metric, int dimension, int rows) {
        var plain = new Plain(DType.F32);
        double[] base = new Plain(storage).sample(rows * dimension, 1);
        double[] queries = plain.sample(9 * dimension, 2);
        // Too large to take on the scale of halves.
        queries[8 * dimension] = 70_000;
        try (VectorIndex index = VectorIndex.create(device, dimension, storage, metric)) {
            index.add(floats(Arrays.copyOf(base, 3 * dimension)));
            Expect.that(index.add(floats(Arrays.copyOfRange(base, 3 * dimension, base.length))) == 3, "ids go on");
            var allowed = new BitSet();
            IntStream.range(0, rows + 9).filter(row -> row % 5 != 2).forEach(allowed::set);
            Hits all = index.search(floats(queries), 7);
            Hits filtered = index.search(floats(queries), rows, allowed);
            for (int query : new int[] {0, 5, 8}) {
                double[] one = Arrays.copyOfRange(queries, query * dimension, (query + 1) * dimension);
                double[] scores = plain.map(
                        rows,
                        row -> score(metric, one, Arrays.copyOfRange(base, row * dimension, (row + 1) * dimension)));
                List<Integer> order = IntStream.range(0, rows)
                        .boxed()
                        .sorted(Comparator.comparingDouble(row -> metric == Metric.L2 ? scores[row] : -scores[row]))
                        .toList();
                expect(order.subList(0, 7), scores, all, query);
                expect(order.subList(0, 7), scores, index.search(floats(one), 7), 0);
                expect(order.stream().filter(allowed::get).toList(), scores, filtered, query);
                expect(
                        order.stream()
                                .filter(Set.of(1, 4, 12)::contains)
                                .limit(2)
                                .toList(),
                        scores,
                        index.rescore(floats(one), new long[][] {{12, 1, 4, 1}}, 2),
                        0);
            }
        }
    }

    private static double score(Metric metric, double[] query, double[] row) {
        var plain = new Plain(DType.F32);
        ToDoubleFunction<double[]> reciprocalLength = vector ->
                1 / Math.sqrt(Arrays.stream(vector).map(value -> value * value).reduce(0, Double::sum));
        double ofQuery = reciprocalLength.applyAsDouble(query);
        IntToDoubleFunction difference = i -> (float) (row[i] - query[i]);
        return switch (metric) {
            case DOT -> plain.dot(row.length, i -> row[i], i -> query[i]);
            case COSINE ->
                plain.dot(row.length, i -> row[i], i -> (float) (query[i] * ofQuery))
                        * reciprocalLength.applyAsDouble(row);
            case L2 -> plain.dot(row.length, difference, difference);
        };
    }

    private static void expect(List<Integer> ids, double[] scores, Hits hits, int query) {
        Expect.same(
                ids.stream().mapToLong(id -> id).toArray(),
                IntStream.range(0, hits.count(query))
                        .mapToLong(rank -> hits.id(query, rank))
                        .toArray(),
                "the ids of query " + query);
        IntStream.range(0, ids.size())
                .forEach(rank ->
                        Expect.same(scores[ids.get(rank)], hits.score(query, rank), "the score at rank " + rank));
    }

    private static Hits search(Device device, Metric metric, int k, float[] query, double... rows) {
        try (VectorIndex index = VectorIndex.create(device, query.length, DType.F32, metric)) {
            index.add(floats(rows));
            return index.search(query, k);
        }
    }

    private static void awkward(Device device) {
        expect(
                List.of(2, 1, 0),
                new double[] {4, 1, 0},
                search(device, Metric.L2, 3, floats(16_384), 16_386, 16_385, 16_384),
                0);
        expect(List.of(), new double[0], search(device, Metric.DOT, 5, floats(1)), 0);
        expect(List.of(1, 0), new double[] {1, 2}, search(device, Metric.DOT, 5, floats(1), 1, 2), 0);
        expect(List.of(0, 1), new double[] {3, 3}, search(device, Metric.DOT, 2, floats(1), 3, 3, 3, 3, 3), 0);
        expect(List.of(1, 0), new double[] {0, 1}, search(device, Metric.COSINE, 2, floats(1, 0), 0, 0, 1, 0), 0);
        expect(
                List.of(0, 1),
                new double[] {1, -1},
                search(device, Metric.COSINE, 2, floats(1e20, 0), 1e-25, 0, -1e20, 0),
                0);
        double[] overflowing = {Double.NaN, Double.NEGATIVE_INFINITY, 0};
        expect(
                List.of(2, 1, 0),
                overflowing,
                search(device, Metric.DOT, 3, floats(1e20, 1e20), 1e20, -1e20, -1e20, 0, -1e-25, 1e-25),
                0);
        Expect.same(
                0,
                search(device, Metric.DOT, 1, floats(0.6, 0.8000001), -0.6, -0.8000001)
                        .scaled(Scaling.DOT_PRODUCT)
                        .score(0, 0),
                "the scaled score of opposites");
        VectorIndex halves = VectorIndex.create(device, 2, DType.F16, Metric.DOT);
        Expect.refusal(IllegalArgumentException.class, "row 1 holds 70000", () -> halves.add(floats(1, 2, 3, 70_000)));
        Expect.refusal(
                IllegalArgumentException.class, "query 0 holds NaN", () -> halves.search(floats(Double.NaN, 1), 1));
        Expect.that(halves.size() == 0, "a refused add adds nothing");
        halves.close();
        Expect.refusal(IllegalStateException.class, "closed", () -> halves.search(floats(1, 1), 1));
    }

    private static void equalRows(Device device, int rows) {
        var ones = new double[rows];
        Arrays.fill(ones, 1);
        ones[rows - 1] = 2;
        expect(List.of(rows - 1, 0, 1, 2), ones, search(device, Metric.DOT, 4, floats(1), ones), 0);
    }

    private static void longLists(Device device) {
        double[] rows = new SplittableRandom(1)
                .ints(20_000, -3000, 3000)
                .asDoubleStream()
                .toArray();
        double[] queries = {1, -1, 2, 0, -3, 5, 7};
        for (int k : new int[] {200, 600}) {
            try (VectorIndex index = VectorIndex.create(device, 1, DType.F32, Metric.DOT)) {
                index.add(floats(rows));
                Hits hits = index.search(floats(queries), k);
                for (int query = 0; query < queries.length; query++) {
                    double factor = queries[query];
                    double[] scores =
                            Arrays.stream(rows).map(row -> row * factor + 0.0).toArray();
                    expect(
                            IntStream.range(0, rows.length)
                                    .boxed()
                                    .sorted(Comparator.comparingDouble(row -> -scores[row]))
                                    .limit(k)
                                    .toList(),
                            scores,
                            hits,
                            query);
                }
            }
        }
    }

    private static void manyOutputs(Buffers buffers, Plain plain, int features) {
        int rows = features < 100 ? 37 : 9;
        int outputs = features < 100 ? 35 : 5;
        double[] x = plain.sample(rows * features, 1);
        double[] weights = plain.sample(outputs * features, 2);
        double[] bias = plain.sample(outputs, 3);
        double[] sums = plain.map(
                rows * outputs,
                k -> plain.dot(features, i -> x[k / outputs * features + i], i -> weights[k % outputs * features + i]));
        double[] expected = plain.map(sums.length, k -> sums[k] + bias[k % outputs]);
        Matrix matrix = buffers.of(plain.dtype(), x).asMatrix(rows, features);
        Matrix flipped = buffers.computed(matrix.buffer(), matrix.transpose())
                .asMatrix(features, rows)
                .transpose();
        try (LinearModel model = LinearModel.create(buffers.device, plain.dtype(), weights, bias, Link.IDENTITY)) {
            for (Expr each : List.of(matrix, flipped)) {
                double[] margins = model.predict(each, rows).margins();
                IntStream.range(0, expected.length).forEach(k -> Expect.same(expected[k], margins[k], "margin " + k));
            }
        }
    }

    private static void models(Device device) {
        double[] weights = {1, 2, 0, -1, 0.5, 4};
        try (LinearModel model = LinearModel.create(device, DType.F32, weights, new double[] {0, 1}, Link.SOFTMAX)) {
            Predictions dense = model.predict(floats(1, 0, 2, 0, 0, 0, 0, 3, 0, Double.NaN, 0, 0));
            Predictions sparse =
                    model.predictSparse(new int[] {0, 2, 2, 3}, new int[] {0, 2, 1}, new double[] {1, 2, 3});
            double[] margins = {1, 8, 0, 1, 6, 2.5};
            for (int row = 0; row < 3; row++) {
                for (Predictions each : List.of(dense, sparse)) {
                    Expect.same(margins[2 * row + 1], each.margin(row, 1), "a margin");
                    Expect.that(each.label(row) == (row < 2 ? 1 : 0), "the label is that of the larger margin");
                    Expect.that(
                            Math.abs(each.probability(row, 0)
                                            - 1 / (1 + Math.exp(margins[2 * row + 1] - margins[2 * row])))
                                    < 1e-6,
                            "a probability is right");
                }
            }
            Expect.refusal(IllegalArgumentException.class, "row 3", () -> dense.label(3));
        }
    }
}
