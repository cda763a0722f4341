package dev.halfulp.internal.onnx;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.onnx.graph.RawTensor;
import dev.halfulp.internal.onnx.graph.Subgraph;
import dev.halfulp.internal.onnx.operators.Body;
import dev.halfulp.internal.onnx.operators.Inputs;
import dev.halfulp.internal.onnx.operators.Lowering;
import dev.halfulp.internal.onnx.operators.Operators;
import dev.halfulp.internal.onnx.operators.Scope;
import dev.halfulp.internal.onnx.operators.Sequences;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.plan.Constants;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A graph whose nodes have all been checked and have their lowerings. It traces them into the terms of the outputs, for
 * inputs of given shapes.
 */
final class Tracing {
    /** A constant is folded unless the result has this many more elements than the node's inputs. */
    private static final int MAX_GROWTH = 1 << 16;

    /**
     * A node and its lowering. The inputs are the node's, with an empty name for each that the lowering has replaced.
     */
    private record Statement(Node node, List<String> inputs, Lowering lowering) {}

    private final List<Port> outputs;
    private final Map<String, Term> constants = new HashMap<>();
    private final List<Statement> statements = new ArrayList<>();

    /** The tracing of each subgraph of this graph's nodes. */
    private final IdentityHashMap<Subgraph, Tracing> inner = new IdentityHashMap<>();

    /**
     * Reads the nodes. It collects faults in {@code unsupported} and {@code malformed}, so that one error can name them
     * all.
     */
    private Tracing(
            List<Port> outputs,
            Map<String, HostTensor> weights,
            List<Node> nodes,
            Set<String> unsupported,
            List<IllegalArgumentException> malformed) {
        this.outputs = outputs;
        weights.forEach((name, tensor) -> constants.put(name, Term.weights(tensor)));
        for (Node node : nodes) {
            for (Subgraph graph : node.subgraphs.values()) {
                inner.put(graph, new Tracing(graph.outputs(), graph.weights(), graph.nodes(), unsupported, malformed));
            }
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
                malformed.add(failure(node, e));
            }
        }
    }

    /** Refuses a graph that has anything unsupported in it, and names all of that. */
    static Tracing of(Graph graph) {
        var unsupported = new TreeSet<>(graph.unsupported());
        var malformed = new ArrayList<IllegalArgumentException>();
        var tracing = new Tracing(
                graph.outputs(), graph.weights(), QuantizedWeights.fuse(graph).nodes(), unsupported, malformed);
        unsupported.addAll(StringCasts.find(graph));
        if (!unsupported.isEmpty()) {
            throw new IllegalArgumentException(
                    "the model uses what is not supported: " + String.join("; ", unsupported));
        } else if (!malformed.isEmpty()) {
            throw malformed.getFirst();
        }
        return tracing;
    }

    private static IllegalArgumentException failure(Node node, IllegalArgumentException cause) {
        return new IllegalArgumentException(node + ": " + cause.getMessage(), cause);
    }

    /**
     * Folds the constants, lets each node put its weights in another form, and uploads the large weights that runs
     * still read.
     */
    void prepare(Map<String, RawTensor> bulk, Scope scope, Constants weights, Contraction.Order order) {
        foldConstants(bulk, scope);
        var ofNode = new NodeWeights(
                order,
                name -> constants.containsKey(name) || !bulk.containsKey(name)
                        ? constants.get(name)
                        : Term.weights(bulk.get(name).decode()),
                scope::now,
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

    private void foldConstants(Map<String, RawTensor> bulk, Scope scope) {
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
            apply(statement, constants, scope);
            if (statement.node.outputs.stream()
                    .anyMatch(name ->
                            constants.containsKey(name) && constants.get(name).isSequence())) {
                statement.node.outputs.forEach(constants::remove);
                remaining.add(statement);
                continue;
            }
            long most = MAX_GROWTH
                    + names.stream()
                            .mapToLong(name -> constants.get(name).length)
                            .sum();
            for (String output : statement.node.outputs) {
                constants.computeIfPresent(
                        output, (_, term) -> term.length > most ? term : Term.weights(scope.now(term)));
            }
        }
        statements.clear();
        statements.addAll(remaining);
    }

    /** The terms of some of a model's outputs. */
    List<Term> trace(Map<String, Term> inputs, List<String> names, Scope scope) {
        List<Term> results =
                find(inputs, names, scope).stream().map(Sequences::asOutput).toList();
        for (Port output : outputs) {
            int position = names.indexOf(output.name());
            if (position >= 0 && results.get(position).type != output.type()) {
                throw new IllegalArgumentException("the output '" + output.name() + "' is declared as " + output.type()
                        + ", but is " + results.get(position));
            }
        }
        return results;
    }

    /** The terms of some names. Only the nodes that those need are traced. */
    private List<Term> find(Map<String, Term> inputs, List<String> names, Scope scope) {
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
            apply(statement, terms, scope);
        }
        return names.stream().map(terms::get).toList();
    }

    private void apply(Statement statement, Map<String, Term> terms, Scope scope) {
        Node node = statement.node;
        var bodies = new HashMap<String, Body>();
        node.subgraphs.forEach((attribute, graph) -> bodies.put(
                attribute,
                new Body(
                        graph,
                        graph.captured().stream().collect(Collectors.toMap(name -> name, terms::get)),
                        inner.get(graph)::find)));
        List<Term> given = statement.inputs.stream()
                .limit(node.statedInputs)
                .map(terms::get)
                .toList();
        List<Term> results;
        try {
            results = scope.apply(node, statement.lowering, new Inputs(given, bodies, scope));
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
