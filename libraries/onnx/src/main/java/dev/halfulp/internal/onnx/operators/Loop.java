package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A {@code Loop} or a {@code Scan}. Its body gives the next state, and then a slice of each of the other results.
 *
 * @param isConditional whether the first part of the state says that another trip is to follow
 * @param scanned the tensors that have a slice along their first axis for each trip
 */
record Loop(Body body, List<Term> state, List<Term> scanned, long mostTrips, boolean isConditional) {
    /** The last state, and then the other results, each with the trips along its first axis. */
    List<Term> trace(Scope scope) {
        if (mostTrips <= 0 || (isConditional && !holds(state.getFirst(), scope))) {
            var results = new ArrayList<>(state);
            body.graph().outputs().stream().skip(state.size()).map(Loop::none).forEach(results::add);
            return results;
        }
        return AnyTrip.attempt(() -> new IndependentTrips(this, scope).trace())
                .orElseGet(() -> new SuccessiveTrips(this, scope).trace());
    }

    private static Term none(Port port) {
        LongStream sizes = port.shape() == null
                ? LongStream.empty()
                : port.shape().stream().mapToLong(size -> Math.max(size, 0));
        return Term.known(HostTensor.blank(
                port.type(), LongStream.concat(LongStream.of(0), sizes).toArray()));
    }

    static boolean holds(Term condition, Scope scope) {
        return scope.now(requireCondition(condition)).booleans()[0];
    }

    static Term requireCondition(Term condition) {
        if (condition.type != DataType.BOOL || Sequences.requireTensor(condition).length != 1) {
            throw new IllegalArgumentException("a condition must be one BOOL, not " + condition);
        }
        return condition;
    }

    /** The inputs of the body, for a state and the i64 number of a trip. */
    List<Term> arguments(List<Term> current, Term trip) {
        var arguments = new ArrayList<>(current);
        if (isConditional) {
            arguments.addFirst(trip);
        }
        scanned.forEach(all -> arguments.add(Moves.take(all, 0, trip)));
        return arguments;
    }

    /** The name that the body has for a part of the state. */
    String nameOf(int part) {
        return body.graph().inputs().get(isConditional ? part + 1 : part);
    }
}
