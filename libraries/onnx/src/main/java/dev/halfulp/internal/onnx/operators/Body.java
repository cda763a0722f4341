package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Subgraph;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A subgraph, with the terms that it captures from the graphs around it. */
public record Body(Subgraph graph, Map<String, Term> captured, Tracer tracer) {
    /** Traces the terms of some named values, given those of the graph's inputs. */
    public interface Tracer {
        List<Term> trace(Map<String, Term> given, List<String> names, Scope scope);
    }

    List<Term> trace(List<Term> arguments, Scope scope) {
        return trace(arguments, graph.outputNames(), scope);
    }

    List<Term> trace(List<Term> arguments, List<String> names, Scope scope) {
        var given = new HashMap<>(captured);
        for (int k = 0; k < arguments.size(); k++) {
            given.put(graph.inputs().get(k), arguments.get(k));
        }
        return tracer.trace(given, names, scope);
    }

    Body withCaptured(UnaryOperator<Term> change) {
        var changed = new HashMap<String, Term>();
        graph.captured().forEach(name -> changed.put(name, change.apply(captured.get(name))));
        return new Body(graph, changed, tracer);
    }
}
