package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The table of operators. */
public final class Operators {
    private static final Operators TABLE = new Operators();

    private record Entry(int fewestInputs, int mostInputs, int mostOutputs, Function<Node, Lowering> reader) {}

    private final Map<List<String>, Entry> entries = new HashMap<>();

    private Operators() {
        ElementwiseOperators.addTo(this);
        ProductOperators.addTo(this);
        AxisOperators.addTo(this);
        ShapeOperators.addTo(this);
        FeatureOperators.addTo(this);
        PredictorOperators.addTo(this);
    }

    void add(String name, int fewestInputs, int mostInputs, Function<Node, Lowering> reader) {
        add(name, fewestInputs, mostInputs, 1, reader);
    }

    void add(String name, int fewestInputs, int mostInputs, int mostOutputs, Function<Node, Lowering> reader) {
        entries.put(List.of("", name), new Entry(fewestInputs, mostInputs, mostOutputs, reader));
    }

    /** Adds an operator of {@code ai.onnx.ml}. */
    void addMl(String name, int inputs, int outputs, Function<Node, Lowering> reader) {
        entries.put(List.of(Node.ML, name), new Entry(inputs, inputs, outputs, reader));
    }

    /** Reads a node's attributes, unless its operator is unknown. {@link Node#unsupported} then says what was left. */
    public static Optional<Lowering> read(Node node) {
        Entry entry = TABLE.entries.get(List.of(node.domain, node.operator));
        if (entry == null) {
            return Optional.empty();
        } else if (node.inputs.size() < entry.fewestInputs || node.inputs.size() > entry.mostInputs) {
            throw new IllegalArgumentException("it cannot take " + node.inputs.size() + " inputs");
        } else if (node.outputs.isEmpty()) {
            throw new IllegalArgumentException("it has no outputs");
        } else if (node.outputs.stream().skip(entry.mostOutputs).anyMatch(name -> !name.isEmpty())) {
            node.refuse(node.outputs.size() + " outputs");
        }
        return Optional.of(entry.reader.apply(node));
    }
}
