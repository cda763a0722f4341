package dev.halfulp.internal.onnx.graph;

import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows a model's outputs back to the nodes that give them their meaning. */
final class OutputTrace {
    /** The operators that leave each class in its place. */
    private static final Set<String> TRANSPARENT =
            Set.of("Identity", "Cast", "Reshape", "Squeeze", "Unsqueeze", "Flatten", "Normalizer", "Softmax");

    /** ML.NET makes an output of every column of its pipeline. These are the columns of its predictors. */
    private static final Set<String> ML_NET_RESULTS =
            Set.of("PredictedLabel.output", "Score.output", "Probability.output");

    private final List<String> outputs;
    private final Map<String, Node> sources;
    private final Map<String, HostTensor> weights;

    OutputTrace(List<Port> outputs, Map<String, Node> sources, Map<String, HostTensor> weights) {
        this.outputs = outputs.stream().map(Port::name).toList();
        this.sources = sources;
        this.weights = weights;
    }

    /**
     * The labels of the classifier that makes the outputs. Classifiers further inside, as in one-versus-rest, do not
     * count.
     */
    Optional<HostTensor> classLabels() {
        return makers().sorted(Comparator.comparing(node -> !node.operator.equals("ZipMap")))
                .flatMap(node -> classesOf(node).stream())
                .findFirst()
                .map(labels -> labels.reshape(labels.length()));
    }

    private Optional<HostTensor> classesOf(Node node) {
        boolean looksUp = (node.operator.equals("ArrayFeatureExtractor") || node.operator.equals("Gather"))
                && node.inputs.size() == 2;
        return looksUp
                ? makerOf(node.inputs.getLast())
                        .filter(OutputTrace::findsPosition)
                        .map(_ -> weights.get(node.inputs.getFirst()))
                : node.peek("classlabels_int64s", "classlabels_ints", "classlabels_strings");
    }

    boolean labelsArePositions() {
        return makers().anyMatch(OutputTrace::findsPosition);
    }

    private static boolean findsPosition(Node node) {
        return node.operator.equals("ArgMax") || node.operator.equals("ArgMin");
    }

    private Stream<Node> makers() {
        return outputs.stream().flatMap(name -> makerOf(name).stream());
    }

    private Optional<Node> makerOf(String name) {
        return Optional.ofNullable(sources.get(skipping(TRANSPARENT, name)));
    }

    private String skipping(Set<String> operators, String name) {
        String value = name;
        for (Node node = sources.get(value);
                node != null && operators.contains(node.operator) && !node.inputs.isEmpty();
                node = sources.get(value)) {
            value = node.inputs.getFirst();
        }
        return value;
    }

    /** The outputs that are neither constants nor inputs passed through, or all outputs if there is no such one. */
    List<String> predictions(String producer, List<Port> inputs, List<Node> nodes) {
        if (producer.equals("ML.NET") && outputs.stream().anyMatch(ML_NET_RESULTS::contains)) {
            return outputs.stream().filter(ML_NET_RESULTS::contains).toList();
        }
        var varying = new HashSet<String>();
        inputs.forEach(input -> varying.add(input.name()));
        for (Node node : nodes) {
            if (node.inputs.stream().anyMatch(varying::contains)) {
                varying.addAll(node.outputs);
            }
        }
        List<String> computed = outputs.stream()
                .filter(name -> varying.contains(name) && sources.containsKey(skipping(Set.of("Identity"), name)))
                .toList();
        return computed.isEmpty() ? outputs : computed;
    }
}
