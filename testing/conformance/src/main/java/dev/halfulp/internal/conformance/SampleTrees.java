package dev.halfulp.internal.conformance;

import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.onnx.tensor.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Grows random trees for Gaussian features. Each leaf gets about the same share of the rows, as in a tree that was trained. */
final class SampleTrees {
    /** A leaf has no right child. The left child of a branch is the next node. */
    private record Vertex(int tree, int id, int feature, float threshold, int right) {}

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Vertex> vertices = new ArrayList<>();
    private final int outputs;
    private final boolean uneven;

    /** The quantiles of each feature between which the rows at the current node lie. */
    private final double[] low;

    private final double[] high;

    SampleTrees(int features, int outputs, boolean uneven) {
        this.outputs = outputs;
        this.uneven = uneven;
        low = new double[features];
        high = new double[features];
        Arrays.fill(high, 1);
    }

    byte[] write(int trees, int leaves) {
        for (int tree = 0; tree < trees; tree++) {
            grow(tree, 0, leaves);
        }
        List<Vertex> entries = vertices.stream()
                .filter(vertex -> vertex.right == 0)
                .flatMap(leaf -> IntStream.range(0, outputs).mapToObj(_ -> leaf))
                .toList();
        var thresholds = new float[vertices.size()];
        IntStream.range(0, thresholds.length).forEach(k -> thresholds[k] = vertices.get(k).threshold);
        var weights = new float[entries.size()];
        IntStream.range(0, weights.length).forEach(k -> weights[k] = random.nextFloat(-1, 1) / trees);
        Map<String, Object> attributes = Map.ofEntries(
                Map.entry("n_targets", outputs),
                Map.entry("nodes_treeids", column(vertices, Vertex::tree)),
                Map.entry("nodes_nodeids", column(vertices, Vertex::id)),
                Map.entry("nodes_featureids", column(vertices, Vertex::feature)),
                Map.entry("nodes_values", thresholds),
                Map.entry(
                        "nodes_modes",
                        vertices.stream()
                                .map(vertex -> vertex.right == 0 ? "LEAF" : "BRANCH_LEQ")
                                .toArray(String[]::new)),
                Map.entry("nodes_truenodeids", column(vertices, vertex -> vertex.right == 0 ? 0 : vertex.id + 1)),
                Map.entry("nodes_falsenodeids", column(vertices, Vertex::right)),
                Map.entry("nodes_missing_value_tracks_true", column(vertices, _ -> random.nextInt(2))),
                Map.entry("target_treeids", column(entries, Vertex::tree)),
                Map.entry("target_nodeids", column(entries, Vertex::id)),
                Map.entry(
                        "target_ids",
                        IntStream.range(0, weights.length)
                                .mapToLong(k -> k % outputs)
                                .toArray()),
                Map.entry("target_weights", weights));
        var writer = new ModelWriter();
        writer.output(
                writer.node(
                        "ai.onnx.ml.TreeEnsembleRegressor",
                        attributes,
                        writer.input("x", DataType.F32, -1, low.length)),
                DataType.F32);
        return writer.toBytes();
    }

    private static long[] column(List<Vertex> vertices, ToLongFunction<Vertex> field) {
        return vertices.stream().mapToLong(field).toArray();
    }

    private void grow(int tree, int id, int leaves) {
        if (leaves == 1) {
            vertices.add(new Vertex(tree, id, 0, 0, 0));
            return;
        }
        int left = uneven ? random.nextInt(1, leaves) : leaves / 2;
        int feature = random.nextInt(low.length);
        double from = low[feature];
        double to = high[feature];
        double quantile = from + (to - from) * (left + random.nextDouble(-0.4, 0.4)) / leaves;
        // The logistic distribution stands in for the Gaussian.
        vertices.add(new Vertex(
                tree, id, feature, (float) (StrictMath.log(quantile / (1 - quantile)) / 1.7), id + 2 * left));
        high[feature] = quantile;
        grow(tree, id + 1, left);
        high[feature] = to;
        low[feature] = quantile;
        grow(tree, id + 2 * left, leaves - left);
        low[feature] = from;
    }
}
