package dev.halfulp.internal.onnx.graph;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Finds the forests whose ONNX file has lost the routing of missing values. scikit-learn's trees learn a direction at
 * each split, but skl2onnx writes the same one for all. It keeps the directions of histogram boosting, XGBoost and
 * LightGBM.
 */
final class UnroutedForests {
    private UnroutedForests() {}

    /** The file of a model that computes only what those forests are given. */
    static Optional<byte[]> inputsOf(ModelProto model, List<Node> nodes) {
        List<String> given = nodes.stream()
                .filter(node -> model.getProducerName().equals("skl2onnx") && isUnrouted(node))
                .map(node -> node.inputs.getFirst())
                .distinct()
                .toList();
        if (given.isEmpty()) {
            return Optional.empty();
        }
        var needed = new HashSet<>(given);
        for (Node node : nodes.reversed()) {
            if (node.outputs.stream().anyMatch(needed::contains)) {
                needed.addAll(node.inputs);
            }
        }
        GraphProto whole = model.getGraph();
        GraphProto.Builder part = GraphProto.newBuilder();
        Set<String> constants =
                whole.getInitializerList().stream().map(TensorProto::getName).collect(Collectors.toSet());
        whole.getInputList().stream()
                .filter(input -> !constants.contains(input.getName()))
                .forEach(part::addInput);
        whole.getInitializerList().stream()
                .filter(tensor -> needed.contains(tensor.getName()))
                .forEach(part::addInitializer);
        whole.getNodeList().stream()
                .filter(node -> node.getOutputList().stream().anyMatch(needed::contains))
                .forEach(part::addNode);
        given.forEach(name -> addOutput(part, name));
        ModelProto.Builder file = model.toBuilder().setGraph(part);
        if (model.getOpsetImportList().stream()
                .allMatch(opset -> opset.getDomain().equals(Node.ML))) {
            file.addOpsetImportBuilder().setVersion(ModelWriter.OPSET);
        }
        return Optional.of(file.build().toByteArray());
    }

    /** The graph does not declare the types of its inner values, so each is cast. */
    private static void addOutput(GraphProto.Builder graph, String value) {
        String output = value + " as given to a forest";
        graph.addNode(NodeProto.newBuilder()
                .setOpType("Cast")
                .addInput(value)
                .addOutput(output)
                .addAttribute(AttributeProto.newBuilder()
                        .setName("to")
                        .setType(AttributeProto.AttributeType.INT)
                        .setI(TensorProto.DataType.FLOAT_VALUE)));
        graph.addOutputBuilder()
                .setName(output)
                .getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(TensorProto.DataType.FLOAT_VALUE);
    }

    /** XGBoost's trees are known by their kind of branch, and LightGBM's by the node's name. */
    private static boolean isUnrouted(Node node) {
        return (node.operator.equals("TreeEnsembleClassifier") || node.operator.equals("TreeEnsembleRegressor"))
                && !node.inputs.isEmpty()
                && !node.name.toLowerCase(Locale.ROOT).contains("gbm")
                && node.peek("nodes_missing_value_tracks_true").stream()
                        .flatMapToLong(flags -> LongStream.of(flags.longs()))
                        .allMatch(flag -> flag == 0)
                && node.peek("nodes_modes").stream()
                        .flatMap(modes -> Stream.of(modes.strings()))
                        .anyMatch("BRANCH_LEQ"::equals);
    }
}
