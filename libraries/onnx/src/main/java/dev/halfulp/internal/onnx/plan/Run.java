package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.engine.Engine;
import dev.halfulp.internal.engine.Evaluation;
import dev.halfulp.internal.engine.Goal;
import dev.halfulp.internal.engine.IndexList;
import dev.halfulp.internal.engine.LineTotals;
import dev.halfulp.internal.engine.Literal;
import dev.halfulp.internal.engine.Operation;
import dev.halfulp.internal.engine.Operator;
import dev.halfulp.internal.engine.Product;
import dev.halfulp.internal.engine.Reshaped;
import dev.halfulp.internal.engine.Shape;
import dev.halfulp.internal.engine.Storage;
import dev.halfulp.internal.engine.Value;
import dev.halfulp.internal.engine.View;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel.Span;
import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.Layout;
import dev.halfulp.internal.onnx.tensor.Shapes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One pass through a plan's steps, which hands each kernel to the engine. */
final class Run {
    /** The fewest neighbours that are worth copying together. */
    private static final int SHORTEST_RUN = 12;

    private final Workspace workspace;
    private final Engine engine;
    private final Plan plan;
    private final Residents residents;
    private final Map<String, HostTensor> inputs;
    private final Map<Term, HostTensor> onHost = new HashMap<>();

    /** The targets of the downloads that have not been waited for. */
    private final Map<Term, HostTensor> arriving = new HashMap<>();

    /** The values of the kernel that is being built. */
    private final Map<Term, Value> values = new HashMap<>();

    Run(Workspace workspace, Plan plan, Residents residents, Map<String, HostTensor> inputs) {
        this.workspace = workspace;
        this.engine = workspace.engine;
        this.plan = plan;
        this.residents = residents;
        this.inputs = inputs;
    }

    List<HostTensor> results() {
        for (Plan.Step step : plan.steps) {
            Term term = step.term();
            switch (step.action()) {
                case ON_HOST ->
                    onHost.put(
                            term,
                            ((Definition.Computed) term.definition)
                                    .function()
                                    .apply(term.operands.stream()
                                            .map(this::host)
                                            .toList()));
                case UPLOAD -> storage(term).write(Residents.bytes(host(term)));
                case KERNEL -> compute(term);
                case DOWNLOAD -> {
                    HostTensor tensor =
                            HostTensor.blank(term.type == DataType.BOOL ? DataType.F32 : term.type, term.shape);
                    storage(term).readLater(tensor.segment());
                    arriving.put(term, tensor);
                }
            }
        }
        return plan.outputs.stream().map(this::host).toList();
    }

    private HostTensor host(Term term) {
        if (arriving.containsKey(term)) {
            engine.backend().finish();
            arriving.forEach((each, tensor) -> onHost.put(each, tensor.cast(each.type)));
            arriving.clear();
        }
        return switch (term.definition) {
            case Definition.Input input -> inputs.get(input.name());
            case Definition.Known known -> known.tensor();
            default -> onHost.get(term);
        };
    }

    private Storage storage(Term term) {
        Plan.Place place = plan.places.get(term);
        Storage whole = switch (place.owner().definition) {
            case Definition.Known(HostTensor tensor, boolean lasting) ->
                (lasting ? workspace.weights : residents).constant(tensor);
            case Definition.Resident(Storage storage) -> storage;
            default -> workspace.buffer(plan.slots.get(place.owner()));
        };
        return whole.slice(place.offset(), term.length);
    }

    private Value matrix(Term term) {
        return new Reshaped(storage(term), term.rows(), term.columns());
    }

    private void compute(Term term) {
        values.clear();
        switch (term.definition) {
            case Definition.Stacked _ -> {
                long filled = 0;
                for (Term part : term.operands) {
                    assign(storage(term).slice(filled, part.length), storage(part));
                    filled += part.length;
                }
            }
            case Definition.Strided(Layout view) -> copy(term, view.merged());
            case Definition.Gathered(int axis) -> gather(term, axis);
            default -> assign(storage(term), build(term));
        }
    }

    private static void assign(Storage target, Value value) {
        Evaluation.assign(List.of(target), List.of(value), value.shape);
    }

    /**
     * Copies runs of neighbours whole, if they are long enough. Otherwise the first dimension is a stride, and the others are a
     * table, which therefore does not grow with the batch.
     */
    private void copy(Term term, Layout view) {
        int last = view.shape.length - 1;
        if (last > 0 && view.strides[last] == 1 && view.shape[last] >= SHORTEST_RUN) {
            Layout starts = view.axes(0, last);
            gatherRows(term, residents.table(starts, starts::positions));
            return;
        }
        boolean strides = last > 0 && view.strides[0] >= 0;
        Layout row = strides ? view.axes(1, last + 1) : view;
        gatherColumns(term, residents.table(row, row::positions), strides ? view.strides[0] : 0);
    }

    private void gather(Term term, int axis) {
        long[] shape = term.operands.getFirst().shape;
        Term indices = term.operands.getLast();
        boolean inRuns = Shapes.length(shape, axis + 1, shape.length) >= SHORTEST_RUN;
        Supplier<long[]> positions = () ->
                inRuns ? Moves.gatheredRuns(shape, axis, host(indices)) : Moves.gathered(shape, axis, host(indices));
        IndexList table = indices.varies ? IndexList.upload(engine, positions.get()) : residents.table(term, positions);
        try {
            if (inRuns) {
                gatherRows(term, table);
            } else {
                gatherColumns(term, table, Shapes.length(shape, axis, shape.length));
            }
        } finally {
            if (indices.varies) {
                table.storage.close();
            }
        }
    }

    private void gatherRows(Term term, IndexList starts) {
        assign(
                storage(term),
                View.gatherRows(storage(term.operands.getFirst()), starts, term.length / starts.storage.length()));
    }

    private void gatherColumns(Term term, IndexList table, long stride) {
        long columns = table.storage.length();
        Shape shape = Shape.matrix(engine, term.length / columns, columns);
        assign(
                storage(term),
                new View(storage(term.operands.getFirst()), Access.GATHERED_COLUMNS, table, stride, shape));
    }

    private Value value(Term term) {
        Value value = values.get(term);
        if (value == null) {
            value = !plan.isStored(term) ? build(term) : term.columns() == 1 ? storage(term) : matrix(term);
            values.put(term, value);
        }
        return value;
    }

    private Value build(Term term) {
        List<Term> operands = term.operands;
        return switch (term.definition) {
            case Definition.Scalar(double number) ->
                new Operation(Operator.CAST, term.type.onDevice(), new Literal(number));
            case Definition.PerRow _ -> View.broadcast(value(operands.getFirst()), Span.ROW);
            case Definition.PerColumn _ -> View.broadcast(storage(operands.getFirst()), Span.COLUMN);
            case Definition.Elementwise(Formula formula) ->
                formula.apply(operands.stream().map(this::value).toArray(Value[]::new));
            case Definition.Reduction(Goal goal) -> reduce(goal, operands.getFirst());
            case Definition.Walked(Forest forest) ->
                workspace.weights.forest(forest).totals(matrix(operands.getFirst()));
            case Definition.Multiplied(Layout left, Layout right) ->
                positiveZero(new Product(
                        Contraction.Order.CHAINS,
                        factor(operands.getFirst(), left),
                        factor(operands.getLast(), right),
                        (int) (left.shape[0] * left.shape[1]),
                        (int) left.shape[2],
                        (int) left.shape[3],
                        (int) right.shape[3]));
            default -> throw new IllegalStateException(term.definition + " is not part of a kernel");
        };
    }

    private Product.Operand factor(Term source, Layout layout) {
        Storage elements = storage(source).slice(layout.offset, source.length - layout.offset);
        return new Product.Operand(
                elements,
                layout.strides[2],
                layout.strides[3],
                layout.strides[1],
                (int) layout.shape[1],
                layout.strides[0]);
    }

    private Value reduce(Goal goal, Term source) {
        Value terms = source.columns() == 1 ? matrix(source) : value(source);
        Shape matrix = Shape.matrix(engine, source.rows(), source.columns());
        if (goal == Goal.SUM) {
            return positiveZero(new LineTotals(goal, Span.ROW, matrix, List.of(terms)));
        }
        Value extreme = LineTotals.extreme(goal, Span.ROW, matrix, terms);
        return goal == Goal.MAX ? extreme : new Operation(Operator.NEG, extreme);
    }

    /** The addition also makes a NaN canonical. */
    private static Value positiveZero(Value sums) {
        return new Operation(Operator.ADD, sums, new Literal(0));
    }
}
