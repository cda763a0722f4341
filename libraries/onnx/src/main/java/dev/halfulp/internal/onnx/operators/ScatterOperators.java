package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/**
 * ScatterND and ScatterElements. The host inverts their indices, so that each result gathers its updates, and no two
 * threads ever write one place.
 */
final class ScatterOperators {
    private ScatterOperators() {}

    static void addTo(Operators table) {
        table.add("ScatterND", 3, 3, node -> {
            BinaryOperator<Term> reduction = reduction(node);
            return Lowering.of(in -> {
                Term x = in.get(0);
                int axes = IndexingOperators.addressedAxes(x, in.get(1), 0);
                Term targets = IndexingOperators.flatPositions(x, in.get(1), 0);
                requireShape(in.get(2), Shapes.splice(x.shape, 0, axes, targets.shape));
                Term slices = IndexingOperators.mergeFirst(x, axes);
                Term updates = IndexingOperators.mergeFirst(in.get(2), targets.rank());
                return Moves.reshape(scatter(slices, in.now(targets).longs(), updates, reduction), x.shape);
            });
        });
        table.add("ScatterElements", 3, 3, ScatterOperators::elements);
        table.add("Scatter", 3, 3, ScatterOperators::elements);
    }

    private static Lowering elements(Node node) {
        long given = node.integer("axis", 0);
        BinaryOperator<Term> reduction = reduction(node);
        return Lowering.of(in -> {
            Term x = in.get(0);
            Term indices = in.get(1);
            int axis = IndexingOperators.axisOfElements(x, indices, given);
            requireShape(in.get(2), indices.shape);
            Term targets = Term.scalar(DataType.INT32, 0);
            for (int k = 0; k < x.rank(); k++) {
                Term index = k == axis ? Moves.withinAxis(indices, x.shape, k) : Moves.positions(indices.shape, k);
                targets = add(mul(targets, like(targets, (double) x.shape[k])), cast(index, DataType.INT32));
            }
            Term updates = Moves.reshape(in.get(2), indices.length);
            return Moves.reshape(
                    scatter(Moves.reshape(x, x.length), in.now(targets).longs(), updates, reduction), x.shape);
        });
    }

    private static void requireShape(Term updates, long[] shape) {
        if (!Arrays.equals(updates.shape, shape)) {
            throw new IllegalArgumentException(
                    "it needs updates of shape " + Arrays.toString(shape) + ", not " + updates);
        }
    }

    /** The operation of the {@code reduction} attribute, or null if an update replaces what is there. */
    private static BinaryOperator<Term> reduction(Node node) {
        return switch (node.choice("reduction", "none", "add", "mul", "max", "min")) {
            case "add" -> (a, b) -> a.type == DataType.BOOL ? Arithmetic.max(a, b) : add(a, b);
            case "mul" -> Arithmetic::mul;
            case "max" -> Arithmetic::max;
            case "min" -> Arithmetic::min;
            default -> null;
        };
    }

    /**
     * Brings each slice of the updates to its target along the first axis. In rounds, the values that one target has are joined in
     * pairs, so the launches grow only with the logarithm of their number.
     */
    private static Term scatter(Term x, long[] targets, Term updates, BinaryOperator<Term> reduction) {
        Term values = Moves.concat(List.of(x, updates), 0);
        int slices = (int) x.shape[0];
        // Each value's target is in the high half, and its position among the values in the low one.
        long[] entries = IntStream.range(0, slices + targets.length)
                .mapToLong(k -> ((k < slices ? k : targets[k - slices]) << Integer.SIZE) | k)
                .sorted()
                .toArray();
        for (int count = entries.length; reduction != null && count > slices; ) {
            IntStream.Builder firsts = IntStream.builder();
            IntStream.Builder seconds = IntStream.builder();
            long next = values.shape[0];
            int kept = 0;
            for (int k = 0; k < count; k++) {
                long entry = entries[k];
                if (k + 1 < count && targetOf(entries[k + 1]) == targetOf(entry)) {
                    firsts.add((int) entry);
                    seconds.add((int) entries[++k]);
                    entry = ((long) targetOf(entry) << Integer.SIZE) | next++;
                }
                entries[kept++] = entry;
            }
            Term joined = reduction.apply(
                    IndexingOperators.take(values, 0, firsts.build().toArray()),
                    IndexingOperators.take(values, 0, seconds.build().toArray()));
            values = Moves.concat(List.of(values, joined), 0);
            count = kept;
        }
        var sources = new int[slices];
        for (int k = 0; k < (reduction == null ? entries.length : slices); k++) {
            sources[targetOf(entries[k])] = (int) entries[k];
        }
        return IndexingOperators.take(values, 0, sources);
    }

    private static int targetOf(long entry) {
        return (int) (entry >> Integer.SIZE);
    }
}
