package dev.halfulp.internal.onnx.graph;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Joins each {@code TfIdfVectorizer} to the {@code Tokenizer} whose flattened tokens it counts, as scikit-learn's exporter writes them. */
final class TokenizerFusion {
    private TokenizerFusion() {}

    static List<Node> join(List<Node> nodes) {
        var sources = new HashMap<String, Node>();
        nodes.forEach(node -> node.outputs.forEach(name -> sources.put(name, node)));
        return nodes.stream()
                .map(node -> source(node, "TfIdfVectorizer", sources)
                        .filter(flatten -> flatten.peek("axis").stream()
                                .allMatch(axis -> Arrays.equals(axis.strings(), new String[] {"1"})))
                        .flatMap(flatten -> source(flatten, "Flatten", sources))
                        .filter(tokenizer -> is(tokenizer, Node.MICROSOFT, "Tokenizer"))
                        .map(node::after)
                        .orElse(node))
                .toList();
    }

    /** The node that makes the first input of {@code node}, if {@code node} has the given operator. */
    private static Optional<Node> source(Node node, String operator, Map<String, Node> sources) {
        return is(node, "", operator) ? Optional.ofNullable(sources.get(node.inputs.getFirst())) : Optional.empty();
    }

    private static boolean is(Node node, String domain, String operator) {
        return node.domain.equals(domain) && node.operator.equals(operator) && node.inputs.size() == 1;
    }
}
