package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What the nodes of a graph are traced in. A loop traces its body in a scope of its own. */
public class Scope {
    /** The most trips that the loops of one run may take one after another. */
    static final int MAX_TRIPS = 1 << 16;

    private final Function<Term, HostTensor> evaluator;
    private final Function<List<Term>, UnaryOperator<List<HostTensor>>> compiler;
    private final AtomicInteger trips;

    /**
     * @param evaluator computes a term at once
     * @param compiler plans some terms, as a function of the tensors that their inputs name
     */
    public Scope(Function<Term, HostTensor> evaluator, Function<List<Term>, UnaryOperator<List<HostTensor>>> compiler) {
        this.evaluator = evaluator;
        this.compiler = compiler;
        trips = new AtomicInteger();
    }

    Scope(Scope outer) {
        evaluator = outer::now;
        compiler = outer.compiler;
        trips = outer.trips;
    }

    /** Makes the terms of a node's outputs. */
    public List<Term> apply(Node node, Lowering lowering, Inputs inputs) {
        return lowering.apply(inputs);
    }

    public HostTensor now(Term term) {
        return evaluator.apply(term);
    }

    final UnaryOperator<List<HostTensor>> compile(List<Term> terms) {
        return compiler.apply(terms);
    }

    final void countTrip() {
        if (trips.incrementAndGet() > MAX_TRIPS) {
            throw tooManyTrips();
        }
    }

    static IllegalArgumentException tooManyTrips() {
        return new IllegalArgumentException(
                "the loops of a run may take at most " + MAX_TRIPS + " trips one after another");
    }
}
