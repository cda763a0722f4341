package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The terms that a node is given. */
public final class Inputs {
    private final List<Term> terms;
    private final Map<String, Body> bodies;
    private final Scope scope;

    /**
     * {@code terms} has null for an input that is left out, and {@code bodies} has the subgraphs by their attributes'
     * names.
     */
    public Inputs(List<Term> terms, Map<String, Body> bodies, Scope scope) {
        this.terms = terms;
        this.bodies = bodies;
        this.scope = scope;
    }

    Scope scope() {
        return scope;
    }

    Body body(String attribute) {
        return bodies.get(attribute);
    }

    /** All that the node and its subgraphs are given. */
    Stream<Term> reads() {
        return Stream.concat(
                terms.stream().filter(Objects::nonNull),
                bodies.values().stream().flatMap(body -> body.captured().values().stream()));
    }

    boolean has(int position) {
        return position < terms.size() && terms.get(position) != null;
    }

    Term get(int position) {
        return Sequences.requireTensor(value(position));
    }

    /** A tensor or a sequence. */
    Term value(int position) {
        if (!has(position)) {
            throw new IllegalArgumentException("it lacks input " + position);
        }
        return terms.get(position);
    }

    Term orNull(int position) {
        return has(position) ? get(position) : null;
    }

    List<Term> all() {
        return IntStream.range(0, Math.max(terms.size(), 1)).mapToObj(this::get).toList();
    }

    /** Computes an input during tracing, because a shape or a branch depends on its value. */
    HostTensor now(int position) {
        return scope.now(get(position));
    }

    /** Computes a term during tracing. */
    HostTensor now(Term term) {
        return scope.now(term);
    }

    /** Other inputs in the same graph. */
    Inputs with(List<Term> others) {
        return new Inputs(others, bodies, scope);
    }

    /** The value of an input of one element. */
    HostTensor single(int position) {
        if (get(position).length != 1) {
            throw new IllegalArgumentException("input " + position + " must be one value, not " + get(position));
        }
        return now(position);
    }

    /** Integers that older versions of an operator take from an attribute, and newer ones from an input. */
    Optional<long[]> integers(Optional<HostTensor> attribute, int position) {
        return (has(position) ? Optional.of(now(position)) : attribute).map(HostTensor::longs);
    }
}
