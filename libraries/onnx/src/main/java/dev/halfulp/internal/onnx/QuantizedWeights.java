package dev.halfulp.internal.onnx;

import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.onnx.graph.RawTensor;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keeps the weights of a statically quantised (QDQ) model as bytes. Such a model computes on floats, with a
 * DequantizeLinear before each operand. A product of two such operands becomes a product of their integers, and a
 * gather from one is moved ahead of its DequantizeLinear.
 */
final class QuantizedWeights {
    private static final String DEQUANTIZE = "DequantizeLinear";

    private final Graph graph;
    private final Map<String, Node> dequantizers = new HashMap<>();
    private final Set<String> names = new HashSet<>();

    /** The type and the shape of a constant. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Form(DataType type, long[] shape) {
        boolean isSingle() {
            return shape.length <= 1 && Arrays.stream(shape).allMatch(size -> size == 1);
        }

        boolean isOfBytes() {
            return type == DataType.INT8 || type == DataType.UINT8;
        }
    }

    private QuantizedWeights(Graph graph) {
        this.graph = graph;
        names.addAll(graph.weights().keySet());
        names.addAll(graph.bulk().keySet());
        graph.inputs().forEach(input -> names.add(input.name()));
        for (Node node : graph.nodes()) {
            names.addAll(node.outputs);
            boolean isPlain = node.unsupported().isEmpty()
                    || node.unsupported().equals(List.of(DEQUANTIZE + " with the attribute axis"));
            if (is(node, DEQUANTIZE, 2, 3) && isPlain) {
                dequantizers.put(node.outputs.getFirst(), node);
            }
        }
    }

    static Graph fuse(Graph graph) {
        return graph.nodes().stream().anyMatch(node -> node.operator.equals(DEQUANTIZE))
                ? new QuantizedWeights(graph).fused()
                : graph;
    }

    private static boolean is(Node node, String operator, int fewestInputs, int mostInputs) {
        return node.operator.equals(operator)
                && node.domain.isEmpty()
                && node.outputs.size() == 1
                && node.inputs.size() >= fewestInputs
                && node.inputs.size() <= mostInputs;
    }

    private Graph fused() {
        var nodes = new ArrayList<Node>();
        var read = new HashSet<String>();
        graph.outputs().forEach(output -> read.add(output.name()));
        for (Node node : graph.nodes()) {
            nodes.addAll(
                    is(node, "MatMul", 2, 2) ? product(node) : is(node, "Gather", 2, 2) ? gather(node) : List.of(node));
        }
        nodes.forEach(node -> read.addAll(node.inputs));
        nodes.removeIf(node -> dequantizers.containsKey(node.outputs.isEmpty() ? "" : node.outputs.getFirst())
                && !read.contains(node.outputs.getFirst()));
        return graph.with(graph.weights(), graph.bulk(), nodes);
    }

    /** Whether an input of a node is a constant of some form. */
    private boolean isConstant(Node node, int position, Predicate<Form> form) {
        return Optional.ofNullable(form(node, position)).filter(form).isPresent();
    }

    private Form form(Node node, int position) {
        String name = position < node.inputs.size() ? node.inputs.get(position) : "";
        RawTensor raw = graph.bulk().get(name);
        HostTensor small = graph.weights().get(name);
        return raw != null
                ? new Form(raw.type(), raw.shape())
                : small != null ? new Form(small.type(), small.shape()) : null;
    }

    private boolean hasOneScale(Node dequantizer) {
        return isConstant(dequantizer, 1, Form::isSingle);
    }

    /** The left factor must have one scale, and the right one must be a constant with one, or with one for each column. */
    private List<Node> product(Node node) {
        Node left = dequantizers.get(node.inputs.getFirst());
        Node right = dequantizers.get(node.inputs.getLast());
        boolean fuses = left != null
                && right != null
                && node.unsupported().isEmpty()
                && hasOneScale(left)
                && isConstant(left, 2, Form::isOfBytes)
                && isConstant(right, 0, weights -> weights.isOfBytes() && weights.shape.length == 2)
                && (hasOneScale(right) || Math.abs(right.integer("axis", 1)) == 1);
        if (!fuses) {
            return List.of(node);
        }
        List<String> inputs = List.of(
                left.inputs.getFirst(),
                right.inputs.getFirst(),
                left.inputs.get(1),
                right.inputs.get(1),
                left.inputs.get(2),
                right.inputs.size() > 2 ? right.inputs.get(2) : "");
        return List.of(Node.of("com.microsoft", "MatMulIntegerToFloat", Map.of(), inputs, node.outputs.getFirst()));
    }

    private List<Node> gather(Node node) {
        Node table = dequantizers.get(node.inputs.getFirst());
        if (table == null || form(table, 0) == null || !hasOneScale(table)) {
            return List.of(node);
        }
        Map<String, HostTensor> axis =
                node.find("axis").map(value -> Map.of("axis", value)).orElse(Map.of());
        if (!node.unsupported().isEmpty()) {
            return List.of(node);
        }
        String gathered = node.outputs.getFirst();
        while (!names.add(gathered)) {
            gathered += "+";
        }
        var inputs = new ArrayList<>(table.inputs);
        inputs.set(0, gathered);
        return List.of(
                Node.of("", "Gather", axis, List.of(table.inputs.getFirst(), node.inputs.getLast()), gathered),
                Node.of("", DEQUANTIZE, Map.of(), inputs, node.outputs.getFirst()));
    }
}
