package dev.halfulp.internal.onnx.graph;

import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A branch or a loop's body. Its ports need not be declared, so their types bind nothing.
 *
 * @param captured the names that it reads of the graphs around it
 */
public record Subgraph(
        List<String> inputs,
        List<Port> outputs,
        Map<String, HostTensor> weights,
        List<Node> nodes,
        List<String> captured) {
    /** Takes the nodes in any order. */
    static Subgraph of(List<String> inputs, List<Port> outputs, Map<String, HostTensor> weights, List<Node> nodes) {
        var captured = new LinkedHashSet<String>();
        nodes.forEach(node -> captured.addAll(node.inputs));
        outputs.forEach(output -> captured.add(output.name()));
        nodes.forEach(node -> node.outputs.forEach(captured::remove));
        inputs.forEach(captured::remove);
        weights.keySet().forEach(captured::remove);
        captured.remove("");
        List<String> given = Stream.of(inputs, weights.keySet(), captured)
                .flatMap(Collection::stream)
                .toList();
        return new Subgraph(inputs, outputs, weights, NodeOrder.sort(nodes, given, outputs), List.copyOf(captured));
    }

    public List<String> outputNames() {
        return outputs.stream().map(Port::name).toList();
    }
}
