package dev.halfulp.internal.onnx.boosters;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.ModelTraits;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** Writes a booster's graph: its trees, and ONNX's operators for its link function. Values go by their names. */
final class BoosterGraph {
    /** The most classes or targets of a model. */
    static final int MOST_OUTPUTS = 1 << 16;

    private static final int MOST_SORTED = 256;

    /** ONNX's numbers for two types. */
    private static final int FLOAT = 1;

    private static final int INT64 = 7;

    /** The sums of the trees, in the library's type. */
    final String margins;

    private final Features features;
    private final int width;
    private final List<Node> nodes = new ArrayList<>();
    private final List<Port> outputs = new ArrayList<>();
    private final Map<String, HostTensor> weights = new HashMap<>();

    BoosterGraph(Features features, Forest forest) {
        this.features = features;
        width = forest.outputs;
        nodes.add(Node.trees(forest, Features.MATRIX, "totals"));
        margins = features.type == DataType.F32 ? apply("Cast", Map.of("to", integer(FLOAT)), "totals") : "totals";
    }

    private static HostTensor integer(long value) {
        return HostTensor.ofLongs(DataType.INT64, new long[0], new long[] {value});
    }

    private String constant(HostTensor value) {
        String name = "constant " + weights.size();
        weights.put(name, value);
        return name;
    }

    String numbers(double... values) {
        return constant(HostTensor.ofDoubles(features.type, new long[] {values.length}, values));
    }

    String apply(String operator, String... inputs) {
        return apply(operator, Map.of(), inputs);
    }

    private String apply(String operator, Map<String, HostTensor> attributes, String... inputs) {
        String output = "value " + nodes.size();
        nodes.add(Node.of("", operator, attributes, List.of(inputs), output));
        return output;
    }

    private void output(String name, String value, DataType type, Long... shape) {
        nodes.add(Node.of("", "Identity", Map.of(), List.of(value), name));
        outputs.add(new Port(name, type, List.of(shape)));
    }

    /** Finishes the graph of a model that gives a number for each target. */
    Booster regressor(String values) {
        output("values", values, features.type, -1L, (long) width);
        return finish(Optional.empty());
    }

    /**
     * Ends a classifier. A single margin is that of the second of two classes, and its negative that of the first.
     *
     * @param link makes probabilities of the margins of all classes
     * @param names those of the classes, if they are not their numbers
     */
    Booster classifier(UnaryOperator<String> link, Optional<HostTensor> names) {
        int classes = Math.max(width, 2);
        String scores = width == 1 ? apply("Mul", margins, numbers(-1, 1)) : margins;
        String best = apply("ArgMax", Map.of("axis", integer(1), "keepdims", integer(0)), scores);
        HostTensor labels = names.orElseGet(() ->
                HostTensor.vector(DataType.INT64, LongStream.range(0, classes).toArray()));
        if (labels.length() != classes) {
            throw new IllegalArgumentException(
                    "it is inconsistent: it names " + labels.length() + " of " + classes + " classes");
        }
        output("label", names.isPresent() ? apply("Gather", constant(labels), best) : best, labels.type(), -1L);
        output("probabilities", link.apply(scores), features.type, -1L, (long) classes);
        return finish(Optional.of(labels));
    }

    /**
     * Finishes the graph of a multi-label classifier: yes or no for each target, and the probability of yes if there is
     * one.
     */
    Booster decisions(Optional<String> probabilities) {
        String labels = apply("Cast", Map.of("to", integer(INT64)), apply("Greater", margins, numbers(0)));
        output("label", labels, DataType.INT64, -1L, (long) width);
        probabilities.ifPresent(value -> output("probabilities", value, features.type, -1L, (long) width));
        return finish(Optional.empty());
    }

    private Booster finish(Optional<HostTensor> classes) {
        List<String> names = outputs.stream().map(Port::name).toList();
        output(Booster.MARGINS, margins, features.type, -1L, (long) width);
        var traits = new ModelTraits(
                features.categoryNames(), classes, true, names, Optional.empty(), features.format, List.of());
        return new Booster(
                features, new Graph(List.of(features.matrix()), outputs, weights, Map.of(), nodes, Set.of(), traits));
    }

    /** The running sums of the first column of one matrix and the other columns of another. */
    String accumulated(String first, String others) {
        var isFirst = new boolean[width];
        isFirst[0] = true;
        String terms = apply("Where", constant(HostTensor.vector(DataType.BOOL, isFirst)), first, others);
        return apply("CumSum", terms, constant(integer(1)));
    }

    /** Each row in ascending order, by an odd-even transposition sort. */
    String sorted(String matrix) {
        if (width > MOST_SORTED) {
            throw new IllegalArgumentException("the model uses what is not supported: more than 256 quantiles");
        }
        String rows = matrix;
        for (int round = 0; width > 1 && round < width; round++) {
            int parity = round % 2;
            var partners = new long[width];
            Arrays.setAll(partners, k -> Math.clamp(k % 2 == parity ? k + 1 : k - 1, 0, width - 1));
            var isLower = new boolean[width];
            for (int k = parity; k < width; k += 2) {
                isLower[k] = true;
            }
            String others = apply(
                    "Gather", Map.of("axis", integer(1)), rows, constant(HostTensor.vector(DataType.INT64, partners)));
            rows = apply(
                    "Where",
                    constant(HostTensor.vector(DataType.BOOL, isLower)),
                    apply("Min", rows, others),
                    apply("Max", rows, others));
        }
        return rows;
    }
}
