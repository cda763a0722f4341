package dev.halfulp.internal.onnx;

import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.onnx.graph.RawTensor;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Shapes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes one product of those that multiply the same left factor by weights, as attention's queries, keys and values do. Their weights
 * and biases are laid side by side, and each result is a slice. A column's sum depends on no other column, so no bit changes.
 */
final class SharedFactors {
    /** A product, with the addition of a bias if that is all that reads it. */
    private record Projection(Node product, RawTensor weights, Node addition, HostTensor bias) {
        String result() {
            return (addition == null ? product : addition).outputs.getFirst();
        }
    }

    private final Graph graph;
    private final Map<String, List<Node>> readers = new HashMap<>();
    private final Set<String> names = new HashSet<>();
    private final Map<String, HostTensor> weights;
    private final Map<String, RawTensor> bulk;

    private SharedFactors(Graph graph) {
        this.graph = graph;
        weights = new HashMap<>(graph.weights());
        bulk = new HashMap<>(graph.bulk());
        names.addAll(weights.keySet());
        names.addAll(bulk.keySet());
        graph.inputs().forEach(input -> names.add(input.name()));
        for (Node node : graph.nodes()) {
            node.inputs.forEach(name ->
                    readers.computeIfAbsent(name, _ -> new ArrayList<>()).add(node));
            names.addAll(node.outputs);
        }
        // The user reads an output too, so its product is not merged: a slice would have to be copied.
        graph.outputs().forEach(output -> readers.remove(output.name()));
    }

    static Graph merge(Graph graph) {
        return graph.bulk().size() < 2 ? graph : new SharedFactors(graph).merged();
    }

    private Graph merged() {
        var families = new LinkedHashMap<List<Object>, List<Projection>>();
        for (Node node : graph.nodes()) {
            Projection own = projection(node);
            if (own != null && readers.containsKey(own.result())) {
                List<Object> family = List.of(
                        node.inputs.getFirst(), own.weights.type(), own.weights.shape()[0], own.bias == null);
                families.computeIfAbsent(family, _ -> new ArrayList<>()).add(own);
            }
        }
        var replacements = new HashMap<Node, List<Node>>();
        for (List<Projection> family : families.values()) {
            long elements = family.stream()
                    .mapToLong(each -> Shapes.size(each.weights.shape()))
                    .sum();
            if (family.size() > 1 && elements <= Shapes.MAX_ELEMENTS / Double.BYTES) {
                for (Projection each : family) {
                    replacements.put(each.product, List.of());
                    replacements.put(each.addition, List.of());
                }
                replacements.put(family.getFirst().product, nodesOf(family));
            }
        }
        List<Node> nodes = graph.nodes().stream()
                .flatMap(node -> replacements.getOrDefault(node, List.of(node)).stream())
                .toList();
        return graph.with(weights, bulk, nodes);
    }

    /** Null unless the node multiplies by a matrix of weights that nothing else reads. */
    private Projection projection(Node node) {
        RawTensor matrix = isPlain(node, "MatMul") ? bulk.get(node.inputs.getLast()) : null;
        if (matrix == null || matrix.shape().length != 2 || onlyReader(node.inputs.getLast()) == null) {
            return null;
        }
        Node next = onlyReader(node.outputs.getFirst());
        for (String name : next != null && isPlain(next, "Add") ? next.inputs : List.<String>of()) {
            HostTensor bias = bulk.containsKey(name) && bulk.get(name).shape().length == 1
                    ? bulk.get(name).decode()
                    : weights.get(name);
            if (bias != null
                    && bias.type() == matrix.type()
                    && Arrays.equals(bias.shape(), new long[] {matrix.shape()[1]})) {
                return new Projection(node, matrix, next, bias);
            }
        }
        return new Projection(node, matrix, null, null);
    }

    private static boolean isPlain(Node node, String operator) {
        return node.operator.equals(operator)
                && node.domain.isEmpty()
                && node.inputs.size() == 2
                && node.outputs.size() == 1
                && node.unsupported().isEmpty();
    }

    private Node onlyReader(String name) {
        List<Node> all = readers.getOrDefault(name, List.of());
        return all.size() == 1 ? all.getFirst() : null;
    }

    private List<Node> nodesOf(List<Projection> family) {
        Projection first = family.getFirst();
        String matrix = newName(first.product.inputs.getLast());
        String result = newName(first.result());
        RawTensor joined = sideBySide(family);
        bulk.put(matrix, joined);
        var nodes = new ArrayList<>(
                List.of(Node.of("", "MatMul", Map.of(), List.of(first.product.inputs.getFirst(), matrix), result)));
        if (first.bias != null) {
            String bias = newName(matrix);
            weights.put(
                    bias,
                    HostTensor.join(
                            new long[] {joined.shape()[1]},
                            0,
                            family.stream().map(Projection::bias).toList()));
            nodes.add(Node.of("", "Add", Map.of(), List.of(result, bias), newName(result)));
        }
        List<String> whole = nodes.getLast().outputs;
        long column = 0;
        for (Projection each : family) {
            long end = column + each.weights.shape()[1];
            nodes.add(Node.of(
                    "",
                    "Slice",
                    Map.of("starts", list(column), "ends", list(end), "axes", list(-1)),
                    whole,
                    each.result()));
            column = end;
        }
        return nodes;
    }

    private static HostTensor list(long value) {
        return HostTensor.vector(DataType.INT64, new long[] {value});
    }

    private String newName(String stem) {
        String name = stem;
        while (!names.add(name)) {
            name += "+";
        }
        return name;
    }

    private static RawTensor sideBySide(List<Projection> family) {
        RawTensor first = family.getFirst().weights;
        long rows = first.shape()[0];
        long[] shape = {
            rows, family.stream().mapToLong(each -> each.weights.shape()[1]).sum()
        };
        MemorySegment bytes = MemorySegment.ofArray(new byte[(int) RawTensor.byteSize(first.type(), shape)]);
        long filled = 0;
        for (long row = 0; row < rows; row++) {
            for (Projection each : family) {
                long rowBytes = each.weights.bytes().byteSize() / rows;
                MemorySegment.copy(each.weights.bytes(), row * rowBytes, bytes, filled, rowBytes);
                filled += rowBytes;
            }
        }
        return new RawTensor(first.type(), shape, bytes);
    }
}
