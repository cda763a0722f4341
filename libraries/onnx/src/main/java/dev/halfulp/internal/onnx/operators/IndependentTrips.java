package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.Batching;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Traces a loop in which no trip needs another's results as one batch of all its trips. Each part of its state must stay as it is,
 * count by a constant, or be a sequence that each trip only appends to.
 */
final class IndependentTrips {
    private static final int MOST_TRIPS = 1 << 24;

    /** The trips for which the condition is first evaluated, and the factor by which each further try has more. */
    private static final int FIRST_TRY = 1 << 10;

    private static final int GROWTH = 8;

    private final Loop loop;
    private final Scope outer;
    private final List<String> outputs;

    /** What each trip adds to each counter. */
    private final Map<Integer, Term> steps = new HashMap<>();

    /** The name of what each trip appends to each sequence. */
    private final Map<Integer, String> appended = new TreeMap<>();

    IndependentTrips(Loop loop, Scope outer) {
        this.loop = loop;
        this.outer = outer;
        outputs = loop.body().graph().outputNames();
    }

    List<Term> trace() {
        survey();
        int count = loop.isConditional() ? countTrips() : (int) loop.mostTrips();
        AnyTrip.require(count <= MOST_TRIPS);
        var scope = new AllTrips(outer, count);
        var names = new ArrayList<>(appended.values());
        names.addAll(outputs.subList(loop.state().size(), outputs.size()));
        Iterator<Term> stacked = scope.stacked(loop.body().trace(arguments(scope.trip), names, scope))
                .iterator();
        var results = new ArrayList<>(stateBefore(Term.scalar(DataType.INT64, count)));
        appended.keySet().forEach(part -> results.set(part, Term.slices(stacked.next())));
        stacked.forEachRemaining(results::add);
        return results;
    }

    /** Finds out what a trip does to each part of the state. */
    private void survey() {
        var scope = new AnyTrip(outer);
        var before = new ArrayList<>(loop.state());
        var tensors = new ArrayList<Integer>();
        for (int part = loop.isConditional() ? 1 : 0; part < before.size(); part++) {
            if (before.get(part).isSequence()) {
                appended.put(part, appendedTo(part));
            } else {
                before.set(part, scope.placeholder(before.get(part).type, before.get(part).shape));
                tensors.add(part);
            }
        }
        if (loop.isConditional()) {
            before.set(0, scope.placeholder(DataType.BOOL, before.getFirst().shape));
        }
        List<Term> after = loop.body()
                .trace(
                        loop.arguments(before, scope.placeholder(DataType.INT64)),
                        tensors.stream().map(outputs::get).toList(),
                        scope);
        for (int k = 0; k < tensors.size(); k++) {
            Term own = before.get(tensors.get(k));
            if (!after.get(k).equals(own)) {
                steps.put(tensors.get(k), stepOf(own, after.get(k)));
            }
        }
    }

    private static Term stepOf(Term before, Term after) {
        AnyTrip.require(before.type.isInteger()
                && after.operator() == Operator.ADD
                && Arrays.equals(before.shape, after.shape)
                && List.of(after.operands).contains(before));
        Term step = after.operands[after.operands[0].equals(before) ? 1 : 0];
        AnyTrip.require(!step.varies);
        return step;
    }

    /**
     * The name of what a trip appends to a sequence. That must start empty, and only the appending node may read it.
     */
    private String appendedTo(int part) {
        Set<String> names = Set.copyOf(List.of(loop.nameOf(part), outputs.get(part)));
        List<Node> readers = loop.body().graph().nodes().stream()
                .filter(node -> !Collections.disjoint(node.inputs, names))
                .toList();
        AnyTrip.require(loop.state().get(part).length == 0
                && readers.size() == 1
                && outputs.stream().filter(names::contains).count() == 1);
        Node node = readers.getFirst();
        AnyTrip.require(node.operator.equals("SequenceInsert")
                && node.inputs.size() == 2
                && node.inputs.getFirst().equals(loop.nameOf(part))
                && node.outputs.contains(outputs.get(part)));
        return node.inputs.getLast();
    }

    private List<Term> stateBefore(Term trip) {
        var state = new ArrayList<>(loop.state());
        if (loop.isConditional()) {
            state.set(0, Moves.expand(Term.scalar(DataType.BOOL, 1), state.getFirst().shape));
        }
        steps.forEach((part, step) -> state.set(
                part, Arithmetic.add(state.get(part), Arithmetic.mul(Arithmetic.cast(trip, step.type), step))));
        return state;
    }

    private List<Term> arguments(Term trip) {
        return loop.arguments(stateBefore(trip), trip);
    }

    /** The condition may depend on the trip's number and on shapes, but not on the model's inputs. */
    private int countTrips() {
        var scope = new AnyTrip(outer);
        Term trip = scope.placeholder(DataType.INT64);
        Term condition = Loop.requireCondition(
                loop.body().trace(arguments(trip), outputs.subList(0, 1), scope).getFirst());
        long most = Math.min(loop.mostTrips(), MOST_TRIPS + 1);
        if (!condition.varies) {
            return Loop.holds(condition, scope) ? (int) most : 1;
        }
        for (long tried = Math.min(FIRST_TRY, most); ; tried = Math.min(tried * GROWTH, most)) {
            Term all = Batching.over(List.of(condition), Map.of(trip, AllTrips.numbers((int) tried)), tried)
                    .getFirst();
            AnyTrip.require(!all.varies);
            boolean[] goesOn = outer.now(all).booleans();
            for (int k = 0; k < tried; k++) {
                if (!goesOn[k] || k + 1 == most) {
                    return k + 1;
                }
            }
        }
    }
}
