package dev.halfulp.internal.onnx;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.onnx.graph.RawTensor;
import dev.halfulp.internal.onnx.operators.Inputs;
import dev.halfulp.internal.onnx.operators.Lowering;
import dev.halfulp.internal.onnx.operators.Operators;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.plan.Constants;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;

/** A graph whose nodes have all been read. It makes the terms of the outputs for inputs of given shapes. */
final class Tracing {
    /** A constant is folded unless that makes this many more elements than it is made from. */
    private static final int MAX_GROWTH = 1 << 16;

    /** Its inputs are the node's, with an empty name for each that the lowering has replaced. */
    private record Statement(Node node, List<String> inputs, Lowering lowering) {}

    private final List<Port> outputs;
    private final Map<String, Term> constants = new HashMap<>();
    private final List<Statement> statements = new ArrayList<>();

    /** Refuses a graph that has anything unsupported in it, and names all of that. */
    Tracing(Graph graph) {
        outputs = graph.outputs();
        graph.weights().forEach((name, tensor) -> constants.put(name, Term.weights(tensor)));
        var unsupported = new TreeSet<>(graph.unsupported());
        IllegalArgumentException malformed = null;
        for (Node node : QuantizedWeights.fuse(graph).nodes()) {
            try {
                Operators.read(node)
                        .ifPresentOrElse(
                                lowering -> {
                                    statements.add(new Statement(node, node.inputs, lowering));
                                    unsupported.addAll(node.unsupported());
                                },
                                () -> unsupported.add("the operator " + (node.domain.isEmpty() ? "" : node.domain + ".")
                                        + node.operator));
            } catch (IllegalArgumentException e) {
                malformed = malformed != null ? malformed : failure(node, e);
            }
        }
        unsupported.addAll(StringCasts.find(graph));
        if (!unsupported.isEmpty()) {
            throw new IllegalArgumentException(
                    "the model uses what is not supported: " + String.join("; ", unsupported));
        } else if (malformed != null) {
            throw malformed;
        }
    }

    private static IllegalArgumentException failure(Node node, IllegalArgumentException cause) {
        return new IllegalArgumentException(node + ": " + cause.getMessage(), cause);
    }

    /** Computes, once and for all, what depends on no input. Then each node may put its weights in another form, and the large
     * weights that runs will still read are uploaded. */
    void prepare(
            Map<String, RawTensor> bulk,
            Function<Term, HostTensor> evaluator,
            Constants weights,
            Contraction.Order order) {
        foldConstants(bulk, evaluator);
        var ofNode = new NodeWeights(
                order,
                name -> constants.containsKey(name) || !bulk.containsKey(name)
                        ? constants.get(name)
                        : Term.weights(bulk.get(name).decode()),
                evaluator,
                weights);
        statements.replaceAll(statement -> {
            try {
                return new Statement(
                        statement.node, ofNode.begin(statement.inputs), statement.lowering.withWeights(ofNode));
            } catch (IllegalArgumentException e) {
                throw failure(statement.node, e);
            }
        });
        var needed = new LinkedHashSet<String>();
        statements.forEach(statement -> needed.addAll(statement.inputs));
        outputs.forEach(output -> needed.add(output.name()));
        constants.keySet().retainAll(needed);
        List<String> names = needed.stream().filter(bulk::containsKey).toList();
        List<Term> uploaded = weights.upload(names.stream().map(bulk::get).toList());
        for (int k = 0; k < names.size(); k++) {
            constants.put(names.get(k), uploaded.get(k));
        }
    }

    private void foldConstants(Map<String, RawTensor> bulk, Function<Term, HostTensor> evaluator) {
        var remaining = new ArrayList<Statement>();
        for (Statement statement : statements) {
            List<String> names =
                    statement.inputs.stream().filter(name -> !name.isEmpty()).toList();
            if (!names.stream().allMatch(name -> constants.containsKey(name) || bulk.containsKey(name))) {
                remaining.add(statement);
                continue;
            }
            names.forEach(name -> constants.computeIfAbsent(
                    name, _ -> Term.weights(bulk.get(name).decode())));
            apply(statement, constants, evaluator);
            long most = MAX_GROWTH
                    + names.stream()
                            .mapToLong(name -> constants.get(name).length)
                            .sum();
            for (String output : statement.node.outputs) {
                constants.computeIfPresent(
                        output, (_, term) -> term.length > most ? term : Term.weights(evaluator.apply(term)));
            }
        }
        statements.clear();
        statements.addAll(remaining);
    }

    /**
     * The terms of some outputs. Only the nodes that those need are traced.
     *
     * @param evaluator computes a term that decides a shape
     */
    List<Term> trace(Map<String, Term> inputs, List<String> names, Function<Term, HostTensor> evaluator) {
        var needed = new HashSet<>(names);
        var chosen = new ArrayList<Statement>();
        for (Statement statement : statements.reversed()) {
            if (!Collections.disjoint(needed, statement.node.outputs)) {
                chosen.add(statement);
                needed.addAll(statement.inputs);
                needed.remove("");
            }
        }
        var terms = new HashMap<>(constants);
        terms.putAll(inputs);
        for (Statement statement : chosen.reversed()) {
            apply(statement, terms, evaluator);
        }
        for (Port output : outputs) {
            if (names.contains(output.name()) && terms.get(output.name()).type != output.type()) {
                throw new IllegalArgumentException("the output '" + output.name() + "' is declared as " + output.type()
                        + ", but is " + terms.get(output.name()));
            }
        }
        return names.stream().map(terms::get).toList();
    }

    private static void apply(Statement statement, Map<String, Term> terms, Function<Term, HostTensor> evaluator) {
        Node node = statement.node;
        List<Term> results;
        try {
            results = statement.lowering.apply(
                    new Inputs(statement.inputs.stream().map(terms::get).toList(), evaluator));
            for (Term result : results) {
                Shapes.length(result.shape);
            }
        } catch (IllegalArgumentException e) {
            throw failure(node, e);
        }
        for (int k = 0; k < node.outputs.size(); k++) {
            if (!node.outputs.get(k).isEmpty()) {
                terms.put(node.outputs.get(k), results.get(k));
            }
        }
    }
}
