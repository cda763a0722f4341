package dev.halfulp.internal.conformance;

import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes trees as an ONNX regressor that takes the f32 matrix {@code x}. */
final class OnnxTrees {
    /** A node, with the ids of its children. */
    record Branch(int tree, int id, int feature, String mode, float value, boolean missingIsTrue, int yes, int no) {
        static Branch leaf(int tree, int id) {
            return new Branch(tree, id, 0, "LEAF", 0, false, 0, 0);
        }
    }

    private OnnxTrees() {}

    /** Takes the weight of each leaf for each output, in the order of the nodes. */
    static byte[] write(List<Branch> nodes, int features, int outputs, List<Float> weights) {
        List<Branch> entries = nodes.stream()
                .filter(node -> node.mode.equals("LEAF"))
                .flatMap(leaf -> Stream.generate(() -> leaf).limit(outputs))
                .toList();
        Map<String, Object> attributes = Map.ofEntries(
                Map.entry("n_targets", outputs),
                Map.entry("nodes_treeids", column(nodes, Branch::tree)),
                Map.entry("nodes_nodeids", column(nodes, Branch::id)),
                Map.entry("nodes_featureids", column(nodes, Branch::feature)),
                Map.entry(
                        "nodes_values", floats(nodes.stream().map(Branch::value).toList())),
                Map.entry("nodes_modes", nodes.stream().map(Branch::mode).toArray(String[]::new)),
                Map.entry("nodes_truenodeids", column(nodes, Branch::yes)),
                Map.entry("nodes_falsenodeids", column(nodes, Branch::no)),
                Map.entry("nodes_missing_value_tracks_true", column(nodes, node -> node.missingIsTrue ? 1 : 0)),
                Map.entry("target_treeids", column(entries, Branch::tree)),
                Map.entry("target_nodeids", column(entries, Branch::id)),
                Map.entry(
                        "target_ids",
                        IntStream.range(0, entries.size())
                                .mapToLong(k -> k % outputs)
                                .toArray()),
                Map.entry("target_weights", floats(weights)));
        var writer = new ModelWriter();
        String x = writer.input("x", DataType.F32, -1, features);
        writer.output(writer.node("ai.onnx.ml.TreeEnsembleRegressor", attributes, x), DataType.F32);
        return writer.toBytes();
    }

    private static long[] column(List<Branch> nodes, ToLongFunction<Branch> field) {
        return nodes.stream().mapToLong(field).toArray();
    }

    private static float[] floats(List<Float> values) {
        var floats = new float[values.size()];
        IntStream.range(0, floats.length).forEach(k -> floats[k] = values.get(k));
        return floats;
    }
}
