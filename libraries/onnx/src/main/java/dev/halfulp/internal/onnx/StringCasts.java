package dev.halfulp.internal.onnx;

import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;

/** Finds casts between strings and numbers, whose formats ONNX leaves open. That needs no shapes, so it is done on loading. */
final class StringCasts {
    /** The operators whose results have the type of their first input, and which take strings. */
    private static final Set<String> MOVES = Set.of(
            "Identity",
            "Reshape",
            "Flatten",
            "Squeeze",
            "Unsqueeze",
            "Transpose",
            "Concat",
            "Split",
            "Slice",
            "Gather",
            "GatherND",
            "GatherElements",
            "Tile",
            "Compress",
            "Expand",
            "StringNormalizer",
            "Tokenizer",
            "ArrayFeatureExtractor");

    private StringCasts() {}

    static Set<String> find(Graph graph) {
        var strings = new HashSet<String>();
        graph.inputs().stream()
                .filter(port -> port.type() == DataType.STRING)
                .forEach(port -> strings.add(port.name()));
        graph.weights().forEach((name, tensor) -> {
            if (tensor.type() == DataType.STRING) {
                strings.add(name);
            }
        });
        var found = new TreeSet<String>();
        for (Node node : graph.nodes()) {
            boolean takes = !node.inputs.isEmpty() && strings.contains(node.inputs.getFirst());
            boolean gives = switch (node.operator) {
                case "Cast" -> node.type("to") == DataType.STRING;
                case "Where" -> node.inputs.stream().anyMatch(strings::contains);
                case "LabelEncoder" ->
                    node.find("classes_strings").isPresent()
                            ? !takes
                            : holdsStrings(node, "values_strings", "values_tensor");
                default ->
                    MOVES.contains(node.operator)
                            ? takes
                            : !node.operator.equals("ZipMap")
                                    && holdsStrings(
                                            node, "value", "value_string", "value_strings", "classlabels_strings");
            };
            if (gives) {
                strings.addAll(node.outputs.subList(
                        0, MOVES.contains(node.operator) ? node.outputs.size() : Math.min(node.outputs.size(), 1)));
            }
            if (node.operator.equals("Cast") && takes != gives) {
                found.add(takes ? "Cast from STRING" : "Cast with to = STRING");
            }
        }
        return found;
    }

    private static boolean holdsStrings(Node node, String... attributes) {
        return node.find(attributes)
                .filter(value -> value.type() == DataType.STRING && value.length() > 0)
                .isPresent();
    }
}
