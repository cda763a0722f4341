package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;

import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/** The cells of LSTM, GRU and RNN. {@link Recurrence} takes them through the steps. */
final class RecurrentOperators {
    private static final int PEEPHOLES = 7;

    private RecurrentOperators() {}

    static void addTo(Operators table) {
        table.add("LSTM", 3, 8, 3, node -> {
            boolean isCoupled = node.flag("input_forget", false);
            return new Recurrence(
                    node, List.of(4), 2, List.of("Sigmoid", "Tanh", "Tanh"), layer -> lstm(layer, isCoupled));
        });
        table.add("GRU", 3, 6, 2, node -> {
            boolean resetsLast = node.flag("linear_before_reset", false);
            return new Recurrence(
                    node,
                    resetsLast ? List.of(3) : List.of(2, 1),
                    1,
                    List.of("Sigmoid", "Tanh"),
                    layer -> gru(layer, resetsLast));
        });
        table.add(
                "RNN",
                3,
                6,
                2,
                node -> new Recurrence(node, List.of(1), 1, List.of("Tanh"), layer -> {
                    IntFunction<Term> given = layer.projections(layer.bothBiases());
                    return (step, state) ->
                            List.of(layer.activate(0, add(layer.recur(state.getFirst(), 0), given.apply(step))));
                }));
    }

    /** An LSTM cell. The gates are in ONNX's order: input, output, forget, cell. */
    private static Recurrence.Cell lstm(Recurrence.Layer layer, boolean isCoupled) {
        IntFunction<Term> given = layer.projections(layer.bothBiases());
        Optional<Term> peepholes = layer.vectors(PEEPHOLES, 3);
        return (step, state) -> {
            Term sums = add(layer.recur(state.getFirst(), 0), given.apply(step));
            BiFunction<Integer, Term, Term> gate = (k, cell) -> {
                Term own = layer.gates(sums, k, 1);
                return layer.activate(
                        0,
                        peepholes
                                .map(all -> add(own, mul(layer.gates(all, k, 1), cell)))
                                .orElse(own));
            };
            Term before = state.getLast();
            Term input = gate.apply(0, before);
            Term forget = isCoupled ? sub(like(input, 1), input) : gate.apply(2, before);
            Term cell = add(mul(forget, before), mul(input, layer.activate(1, layer.gates(sums, 3, 1))));
            return List.of(mul(gate.apply(1, cell), layer.function(2).apply(cell)), cell);
        };
    }

    /** A GRU cell. The gates are in ONNX's order: update, reset, hidden. */
    private static Recurrence.Cell gru(Recurrence.Layer layer, boolean resetsLast) {
        IntFunction<Term> given = layer.projections(layer.bias(0));
        Term bias = layer.bias(1);
        return (step, state) -> {
            Term before = state.getFirst();
            Term x = given.apply(step);
            int atOnce = resetsLast ? 3 : 2;
            Term h = add(layer.recur(before, 0), layer.gates(bias, 0, atOnce));
            Term update = layer.activate(0, add(layer.gates(h, 0, 1), layer.gates(x, 0, 1)));
            Term reset = layer.activate(0, add(layer.gates(h, 1, 1), layer.gates(x, 1, 1)));
            Term kept = resetsLast
                    ? mul(reset, layer.gates(h, 2, 1))
                    : add(layer.recur(mul(reset, before), 1), layer.gates(bias, 2, 1));
            Term fresh = layer.activate(1, add(kept, layer.gates(x, 2, 1)));
            return List.of(add(mul(sub(like(update, 1), update), fresh), mul(update, before)));
        };
    }
}
