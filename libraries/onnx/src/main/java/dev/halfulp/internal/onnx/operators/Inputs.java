package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The terms that a node is given. */
public final class Inputs {
    private final List<Term> terms;
    private final Function<Term, HostTensor> evaluator;

    /** Takes null for an input that is left out, and what computes a term at once. */
    public Inputs(List<Term> terms, Function<Term, HostTensor> evaluator) {
        this.terms = terms;
        this.evaluator = evaluator;
    }

    boolean has(int position) {
        return position < terms.size() && terms.get(position) != null;
    }

    Term get(int position) {
        if (!has(position)) {
            throw new IllegalArgumentException("it lacks input " + position);
        }
        return terms.get(position);
    }

    Term orNull(int position) {
        return has(position) ? terms.get(position) : null;
    }

    List<Term> all() {
        return IntStream.range(0, Math.max(terms.size(), 1)).mapToObj(this::get).toList();
    }

    /** The elements of an input that shapes depend on. */
    HostTensor now(int position) {
        return evaluator.apply(get(position));
    }

    /** The elements of a term that is made from the inputs. */
    HostTensor now(Term term) {
        return evaluator.apply(term);
    }

    /** Other inputs in the same graph. */
    Inputs with(List<Term> others) {
        return new Inputs(others, evaluator);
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
