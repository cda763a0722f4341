package dev.halfulp.internal.onnx.graph;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Follows the columns of a model's string inputs to the encoders that look them up. */
final class CategoryTrace {
    /** The columns of a wider input are not told apart. */
    private static final int MAX_WIDTH = 1 << 12;

    /**
     * The strings that one column of an input is compared with. Two of these are distinct even if their strings are
     * equal.
     */
    private static final class Known {
        final Set<String> strings = new HashSet<>();
    }

    /** For each column of a value, the inputs' columns that it may hold. */
    private final Map<String, List<Set<Known>>> origins = new HashMap<>();

    private final Map<String, HostTensor> weights;

    private CategoryTrace(Map<String, HostTensor> weights) {
        this.weights = weights;
    }

    static Map<String, List<Set<String>>> of(List<Port> inputs, List<Node> nodes, Map<String, HostTensor> weights) {
        var trace = new CategoryTrace(weights);
        var categories = new HashMap<String, List<Set<String>>>();
        for (Port input : inputs) {
            if (input.type() == DataType.STRING) {
                long width = input.shape() != null && input.shape().size() == 2
                        ? input.shape().getLast()
                        : 1;
                List<Known> columns = Stream.generate(Known::new)
                        .limit(width < 1 || width > MAX_WIDTH ? 1 : width)
                        .toList();
                trace.origins.put(input.name(), columns.stream().map(Set::of).toList());
                categories.put(
                        input.name(),
                        columns.stream().map(known -> known.strings).toList());
            }
        }
        nodes.stream()
                .filter(node -> !node.outputs.isEmpty() && node.inputs.stream().anyMatch(trace.origins::containsKey))
                .forEachOrdered(trace::follow);
        return categories;
    }

    private void follow(Node node) {
        List<Set<Known>> columns = node.inputs.stream()
                .flatMap(name -> origins.getOrDefault(name, List.of()).stream())
                .toList();
        String result = node.outputs.getFirst();
        switch (node.operator) {
            case "Identity", "Cast", "Reshape", "Flatten", "Squeeze", "Unsqueeze" -> origins.put(result, columns);
            case "Concat" ->
                origins.put(
                        result,
                        origins.keySet().containsAll(node.inputs) && columns.size() <= MAX_WIDTH
                                ? columns
                                : merged(columns));
            case "Gather", "ArrayFeatureExtractor" -> origins.put(result, picked(columns, constant(node, 1)));
            case "Slice" -> origins.put(result, picked(columns, sliced(node, columns.size())));
            case "Where" -> origins.put(result, merged(columns));
            case "Equal" -> node.inputs.forEach(name -> note(columns, Optional.ofNullable(weights.get(name))));
            default -> note(columns, node.peek("cats_strings", "keys_strings", "classes_strings", "keys_tensor"));
        }
    }

    private static void note(List<Set<Known>> columns, Optional<HostTensor> keys) {
        keys.filter(tensor -> tensor.type() == DataType.STRING)
                .map(tensor -> List.of(tensor.strings()))
                .ifPresent(strings -> merged(columns).getFirst().forEach(known -> known.strings.addAll(strings)));
    }

    /** The integers of one of a node's inputs, or none if they are not constant. */
    private long[] constant(Node node, int input) {
        HostTensor tensor = input < node.inputs.size() ? weights.get(node.inputs.get(input)) : null;
        return tensor != null && tensor.type().isInteger() ? tensor.longs() : new long[0];
    }

    private long[] sliced(Node node, int width) {
        long[] starts = constant(node, 1);
        long[] ends = constant(node, 2);
        return starts.length == 1 && ends.length == 1 && starts[0] >= 0
                ? LongStream.range(starts[0], Math.min(ends[0], width)).toArray()
                : new long[0];
    }

    private static List<Set<Known>> picked(List<Set<Known>> columns, long[] positions) {
        return positions.length > 0 && LongStream.of(positions).allMatch(at -> at >= 0 && at < columns.size())
                ? LongStream.of(positions).mapToObj(at -> columns.get((int) at)).toList()
                : merged(columns);
    }

    private static List<Set<Known>> merged(List<Set<Known>> columns) {
        return List.of(columns.stream().flatMap(Set::stream).collect(Collectors.toSet()));
    }
}
