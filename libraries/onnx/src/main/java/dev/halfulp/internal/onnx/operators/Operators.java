package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The table of operators. */
public final class Operators {

    /**
     * The opset from which ONNX has its own operator under the name of one of ONNX Runtime's, with different inputs.
     */
    private static final Map<String, Integer> ADOPTED = Map.of("Attention", 23, "RotaryEmbedding", 23);

    private static final Operators TABLE = new Operators();

    private record Entry(int fewestInputs, int mostInputs, int mostOutputs, Function<Node, Lowering> reader) {}

    private final Map<List<String>, Entry> entries = new HashMap<>();

    private Operators() {
        ElementwiseOperators.addTo(this);
        ProductOperators.addTo(this);
        AxisOperators.addTo(this);
        ShapeOperators.addTo(this);
        IndexingOperators.addTo(this);
        ScatterOperators.addTo(this);
        TopK.addTo(this);
        Einsum.addTo(this);
        Normalizations.addTo(this);
        Attention.addTo(this);
        RotaryEmbedding.addTo(this);
        Convolution.addTo(this);
        Pooling.addTo(this);
        FusedAttention.addTo(this);
        FusedOperators.addTo(this);
        FeatureOperators.addTo(this);
        PredictorOperators.addTo(this);
        SvmOperators.addTo(this);
        TextOperators.addTo(this);
        RecurrentOperators.addTo(this);
        ControlOperators.addTo(this);
        Sequences.addTo(this);
    }

    void add(String name, int fewestInputs, int mostInputs, Function<Node, Lowering> reader) {
        add(name, fewestInputs, mostInputs, 1, reader);
    }

    void add(String name, int fewestInputs, int mostInputs, int mostOutputs, Function<Node, Lowering> reader) {
        entries.put(List.of("", name), new Entry(fewestInputs, mostInputs, mostOutputs, reader));
    }

    /** Adds an operator of {@code ai.onnx.ml}. */
    void addMl(String name, int inputs, int outputs, Function<Node, Lowering> reader) {
        addMl(name, inputs, inputs, outputs, reader);
    }

    void addMl(String name, int fewestInputs, int mostInputs, int mostOutputs, Function<Node, Lowering> reader) {
        entries.put(List.of(Node.ML, name), new Entry(fewestInputs, mostInputs, mostOutputs, reader));
    }

    /** Adds one of ONNX Runtime's own operators. Files also hold those in the default domain. */
    void addMicrosoft(String name, int fewestInputs, int mostInputs, int mostOutputs, Function<Node, Lowering> reader) {
        entries.put(List.of(Node.MICROSOFT, name), new Entry(fewestInputs, mostInputs, mostOutputs, reader));
    }

    private Entry find(Node node) {
        Entry entry = entries.get(List.of(node.domain, node.operator));
        boolean isUnknown = entry == null || node.opset < ADOPTED.getOrDefault(node.operator, 0);
        return node.domain.isEmpty() && isUnknown
                ? entries.getOrDefault(List.of(Node.MICROSOFT, node.operator), entry)
                : entry;
    }

    /** Reads a node's attributes, unless its operator is unknown. {@link Node#unsupported} then says what was left. */
    public static Optional<Lowering> read(Node node) {
        Entry entry = TABLE.find(node);
        if (entry == null) {
            return Optional.empty();
        } else if (node.statedInputs < entry.fewestInputs || node.statedInputs > entry.mostInputs) {
            throw new IllegalArgumentException("it cannot take " + node.statedInputs + " inputs");
        } else if (node.outputs.isEmpty()) {
            throw new IllegalArgumentException("it has no outputs");
        } else if (node.outputs.stream().skip(entry.mostOutputs).anyMatch(name -> !name.isEmpty())) {
            node.refuse(node.outputs.size() + " outputs");
        }
        return Optional.of(entry.reader.apply(node));
    }
}
