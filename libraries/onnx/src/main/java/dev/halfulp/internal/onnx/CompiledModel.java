package dev.halfulp.internal.onnx;

import dev.halfulp.Precision;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.onnx.operators.Scope;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Packing;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Lifetime;
import dev.halfulp.internal.tensor.plan.Constants;
import dev.halfulp.internal.tensor.plan.Executor;
import dev.halfulp.internal.tensor.plan.Plan;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A model on a device. It keeps a plan for each shape of its inputs, and threads share those and the weights. */
public final class CompiledModel implements AutoCloseable {
    private static final int KEPT_PLANS = 256;
    private static final int KEPT_PACKED_PLANS = 8;

    private final Executor executor;
    private final List<Port> inputs;
    private final List<Port> outputs;
    private final List<String> outputNames;
    private final Precision precision;
    private final Tracing tracing;
    private final Constants constants;
    private final Lifetime lifetime;

    /**
     * In this cache and in the next, an entry is empty if the inputs' values, and not only their shapes, decide the
     * graph.
     */
    private final BoundedCache<List<Object>, Optional<Plan>> plans = new BoundedCache<>(KEPT_PLANS);

    private final BoundedCache<List<Object>, Optional<List<Term>>> graphsOfRows = new BoundedCache<>(KEPT_PLANS);

    /**
     * The plans of packed batches. A mixture of lengths seldom comes twice, so these must not evict the other plans.
     */
    private final BoundedCache<List<Object>, Optional<Plan>> packedPlans = new BoundedCache<>(KEPT_PACKED_PLANS);

    private final ValueDependentPlans decidedPlans = new ValueDependentPlans(this::plan);

    public CompiledModel(Executor executor, Graph graph) {
        this(executor, graph, Precision.FULL);
    }

    public CompiledModel(Executor executor, Graph graph, Precision precision) {
        this.precision = Objects.requireNonNull(precision, "precision");
        this.executor = executor;
        inputs = graph.inputs();
        outputs = graph.outputs();
        outputNames = outputs.stream().map(Port::name).toList();
        Graph merged = SharedFactors.merge(graph);
        tracing = Tracing.of(merged);
        constants = new Constants(executor.engine);
        lifetime = new Lifetime(() -> {
            plans.clear();
            packedPlans.clear();
            decidedPlans.clear();
            graphsOfRows.clear();
            constants.close();
        });
        try {
            tracing.prepare(
                    merged.bulk(),
                    new Scope(this::evaluateOnce, this::compile),
                    constants,
                    PublicFunctions.order(precision));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Computes a constant, and keeps nothing on the device that it is made from. */
    private HostTensor evaluateOnce(Term term) {
        return term.constant().orElseGet(() -> {
            try (var passing = new Constants(executor.engine)) {
                return Plan.of(executor, passing, inPrecision(List.of(term)))
                        .run(List.of())
                        .getFirst();
            }
        });
    }

    public List<Port> inputs() {
        return inputs;
    }

    public List<Port> outputs() {
        return outputs;
    }

    public Map<String, HostTensor> run(Map<String, HostTensor> given) {
        return run(given, outputNames);
    }

    /** Computes some of the outputs, and gives them in the model's order. */
    public Map<String, HostTensor> run(Map<String, HostTensor> given, Collection<String> wanted) {
        List<String> names = inOrder(wanted);
        List<HostTensor> tensors = inOrder(given);
        var key = new ArrayList<Object>(names);
        for (int slot = 0; slot < tensors.size(); slot++) {
            inputs.get(slot).require(tensors.get(slot));
            key.add(LongBuffer.wrap(tensors.get(slot).shape()));
        }
        return whileOpen(names, tensors, () -> {
            Optional<Plan> kept =
                    plans.get(key, _ -> traceByShapes(names, tensors, false).map(this::plan));
            return kept.isPresent() ? kept.get().run(tensors) : runByValues(key, names, tensors, false);
        });
    }

    /** Computes some of the outputs for each row by itself, and lays the rows' results one under the other. */
    public Map<String, HostTensor> runRows(Map<String, HostTensor> given, Collection<String> wanted) {
        List<String> names = inOrder(wanted);
        List<HostTensor> tensors = inOrder(given);
        var batch = new RowBatch(inputs, tensors);
        return whileOpen(names, tensors, () -> {
            Optional<Plan> kept = plans.get(
                    List.of(keyOfRow(names, batch), batch.rows),
                    _ -> graphOfRow(names, batch).map(row -> plan(batch.forAllRows(row))));
            if (kept.isPresent()) {
                return kept.get().run(tensors);
            }
            return batch.oneByOne(names, row -> runByValues(keyOfRow(names, batch), names, row, true));
        });
    }

    /**
     * Gives one output of {@link #runRows} for each of some batches, whose rows differ in their shapes and whose inputs
     * all have rows. The batches run together, with their products packed.
     */
    public List<HostTensor> runPacked(List<Map<String, HostTensor>> batches, String output) {
        List<String> names = inOrder(List.of(output));
        if (batches.size() > 1) {
            List<List<HostTensor>> given = batches.stream().map(this::inOrder).toList();
            List<HostTensor> tensors = given.stream().flatMap(List::stream).toList();
            Optional<List<HostTensor>> results =
                    whileOpen(given.getLast(), () -> packedPlan(names, given).map(plan -> plan.run(tensors)));
            if (results.isPresent()) {
                return results.get();
            }
        }
        return batches.stream().map(batch -> runRows(batch, names).get(output)).toList();
    }

    private Optional<Plan> packedPlan(List<String> names, List<List<HostTensor>> given) {
        List<RowBatch> batches =
                given.stream().map(tensors -> new RowBatch(inputs, tensors)).toList();
        List<Object> key = batches.stream()
                .<Object>map(batch -> List.of(keyOfRow(names, batch), batch.rows))
                .toList();
        return packedPlans.get(key, _ -> {
            List<List<Term>> graphs = batches.stream()
                    .flatMap(batch -> graphOfRow(names, batch).map(batch::forAllRows).stream())
                    .toList();
            return graphs.size() < batches.size()
                    ? Optional.empty()
                    : Optional.of(plan(Packing.of(graphs, inputs.size())));
        });
    }

    private static List<Object> keyOfRow(List<String> names, RowBatch batch) {
        return List.of(names, batch.shapesOfRow());
    }

    private Optional<List<Term>> graphOfRow(List<String> names, RowBatch batch) {
        return graphsOfRows.get(keyOfRow(names, batch), _ -> traceByShapes(names, batch.row(0), true));
    }

    private List<String> inOrder(Collection<String> wanted) {
        var names = new ArrayList<>(outputNames);
        names.retainAll(wanted);
        if (!names.containsAll(wanted)) {
            throw new IllegalArgumentException(
                    "the model gives the outputs " + outputNames + ", not " + new TreeSet<>(wanted));
        }
        return names;
    }

    private List<HostTensor> inOrder(Map<String, HostTensor> given) {
        var tensors = new ArrayList<HostTensor>();
        for (Port input : inputs) {
            tensors.add(given.get(input.name()));
        }
        if (given.size() != inputs.size() || tensors.contains(null)) {
            throw new IllegalArgumentException("the model takes the inputs "
                    + inputs.stream().map(Port::name).toList() + ", not " + new TreeSet<>(given.keySet()));
        }
        return tensors;
    }

    private Map<String, HostTensor> whileOpen(
            List<String> names, List<HostTensor> tensors, Supplier<List<HostTensor>> run) {
        List<HostTensor> values = whileOpen(tensors, run);
        var results = new LinkedHashMap<String, HostTensor>();
        for (int k = 0; k < names.size(); k++) {
            results.put(names.get(k), values.get(k));
        }
        return results;
    }

    private <T> T whileOpen(List<HostTensor> tensors, Supplier<T> run) {
        if (!lifetime.acquire()) {
            throw new IllegalStateException("the model is closed");
        }
        try {
            // A new plan's constants are uploaded in the batch of its first run, which then waits no more than a later
            // one.
            return executor.engine.batch(run);
        } catch (IllegalArgumentException e) {
            throw PositionLimit.explain(e, inputs, tensors);
        } finally {
            lifetime.release();
        }
    }

    /** A tracing has asked for a value that depends on the inputs. */
    private static final class NeedsValues extends RuntimeException {
        private static final long serialVersionUID = 1;

        NeedsValues() {
            super(null, null, false, false);
        }
    }

    /** Empty if the values of the inputs, and not only their shapes, decide the graph. */
    private Optional<List<Term>> traceByShapes(List<String> names, List<HostTensor> tensors, boolean isRow) {
        try {
            return Optional.of(trace(names, tensors, isRow, _ -> {
                throw new NeedsValues();
            }));
        } catch (NeedsValues _) {
            return Optional.empty();
        }
    }

    private List<HostTensor> runByValues(
            List<Object> key, List<String> names, List<HostTensor> tensors, boolean isRow) {
        return decidedPlans.run(key, tensors, evaluator -> trace(names, tensors, isRow, evaluator));
    }

    /**
     * Traces the outputs. {@code evaluator} computes any term that depends on the inputs and whose value tracing needs.
     */
    private List<Term> trace(
            List<String> names, List<HostTensor> tensors, boolean isRow, Function<Term, HostTensor> evaluator) {
        var terms = new HashMap<String, Term>();
        long copies = isRow ? RowBatch.fixedRows(inputs) : 1;
        for (int slot = 0; slot < tensors.size(); slot++) {
            Term input =
                    Term.input(slot, tensors.get(slot).type(), tensors.get(slot).shape());
            terms.put(inputs.get(slot).name(), isRow ? RowBatch.repeated(input, copies) : input);
        }
        var scope = new Scope(
                term -> term.varies
                        ? evaluator.apply(term)
                        : term.constant()
                                .orElseGet(
                                        () -> plan(List.of(term)).run(tensors).getFirst()),
                this::compile);
        List<Term> results = tracing.trace(terms, names, scope);
        return isRow
                ? results.stream()
                        .map(result -> RowBatch.ofOneRow(result, copies))
                        .toList()
                : results;
    }

    private UnaryOperator<List<HostTensor>> compile(List<Term> terms) {
        return plan(terms)::run;
    }

    private Plan plan(List<Term> terms) {
        return Plan.of(executor, constants, inPrecision(terms));
    }

    /**
     * Under fixed16, makes products of constants that were not coded at load, such as batches of matrices, code them in
     * each run.
     */
    private List<Term> inPrecision(List<Term> terms) {
        return precision == Precision.FIXED16 ? Products.withConstantsInFixed16(terms) : terms;
    }

    /** Runs that have begun go on, and the last of them frees the memory. */
    @Override
    public void close() {
        lifetime.close();
    }
}
