package dev.halfulp.internal.onnx.graph;

import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A model's contents. Every name has one source, and each node comes after those that it reads.
 *
 * @param bulk the large weights of floating-point types, which are not among the others
 * @param unsupported what the file uses that cannot be read, in words; the rest has stand-ins for those parts
 */
public record Graph(
        List<Port> inputs,
        List<Port> outputs,
        Map<String, HostTensor> weights,
        Map<String, RawTensor> bulk,
        List<Node> nodes,
        Set<String> unsupported,
        ModelTraits traits) {

    /** A graph with the same inputs and outputs, and other weights and nodes. */
    public Graph with(Map<String, HostTensor> otherWeights, Map<String, RawTensor> otherBulk, List<Node> otherNodes) {
        return new Graph(inputs, outputs, otherWeights, otherBulk, otherNodes, unsupported, traits);
    }
}
