package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel.Span;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.LongStream;

/** One call: runs its kernels, holds their buffers open meanwhile, and frees what it has stored on the way. */
public final class Evaluation implements AutoCloseable {
    private static final int MAX_DEPTH = 1024;

    /** What a kernel inside another counts for against that limit. */
    private static final int KERNEL_DEPTH = 8;

    /** Null until there is one. */
    private IdentityHashMap<Value, Storage> temporaries;

    private int depth;

    private Evaluation() {}

    /** Stores values that fill their targets, which must not overlap each other. */
    public static void assign(List<Storage> targets, List<Value> values, Shape shape) {
        shape.engine().runBatch(() -> {
            try (var evaluation = new Evaluation()) {
                evaluation.store(targets, values, shape);
            }
        });
    }

    /** Reduces all elements of one term, or of the products of two, and gives what {@link Executable#run} does. */
    public static long reduce(Goal goal, List<Value> terms, Shape shape) {
        return shape.engine().batch(() -> {
            try (var evaluation = new Evaluation()) {
                long result = Launches.run(goal, Span.ALL, evaluation.fuse(goal, terms), shape, null);
                goal.requireTerms(shape.length());
                return result;
            }
        });
    }

    public static void scatter(Goal goal, Storage target, IndexList indices, Value values) {
        indices.requireWithin(target.engine(), target.length());
        Shape shape = Shape.join(indices.storage.shape, values.shape);
        Operation.common(target.type, values.type);
        shape.engine().runBatch(() -> {
            try (var evaluation = new Evaluation()) {
                var fusion = new Fusion(evaluation, goal);
                fusion.addResult(values, target.type);
                if (fusion.arrays.stream().anyMatch(input -> input.buffer().overlaps(target))) {
                    fusion = evaluation.fuse(goal, List.of(evaluation.computed(values, target.type, shape)));
                }
                fusion.addIndices(indices.storage, Access.DENSE);
                fusion.addTarget(target);
                Launches.run(goal, Span.ALL, fusion, shape, indices::grouping);
            }
        });
    }

    private void store(List<Storage> targets, List<Value> values, Shape shape) {
        RowFusion rows = RowFusion.of(values, shape);
        if (rows == null || !storeRows(targets, rows, shape.isVector())) {
            storeElements(targets, values, shape);
        }
    }

    /** Says whether the targets allow one pass. */
    private boolean storeRows(List<Storage> targets, RowFusion rows, boolean onePerRow) {
        var fusion = new Fusion(this, Goal.STORE_ROWS);
        for (int k = 0; k < targets.size(); k++) {
            fusion.addResult(rows.results.get(k), Operation.common(targets.get(k).type, rows.results.get(k).type));
        }
        if (onePerRow
                ? fusion.arrays.stream().anyMatch(input -> targets.stream().anyMatch(input.buffer()::overlaps))
                : readsWhatItHasWritten(fusion, List.of(), targets)) {
            return false;
        }
        targets.forEach(fusion::addTarget);
        Launches.run(Goal.STORE_ROWS, onePerRow ? Span.ROW : Span.ALL, fusion, rows.matrix, null);
        return true;
    }

    private void storeElements(List<Storage> targets, List<Value> values, Shape shape) {
        var fusion = new Fusion(this, Goal.STORE);
        for (int k = 0; k < targets.size(); k++) {
            fusion.addResult(values.get(k), Operation.common(targets.get(k).type, values.get(k).type));
        }
        if (fusion.product != null && isStored(fusion.product)) {
            fusion.readProductFrom(stored(fusion.product));
        }
        List<Storage> factors = fusion.product == null
                ? List.of()
                : List.of(stored(fusion.product.left.source()), stored(fusion.product.right.source()));
        if (readsWhatItHasWritten(fusion, factors, targets)) {
            var aside = new ArrayList<Value>();
            for (int k = 0; k < targets.size(); k++) {
                aside.add(computed(values.get(k), targets.get(k).type, shape));
            }
            store(targets, aside, shape);
            return;
        }
        for (int k = 0; k < targets.size(); k++) {
            fusion.addTarget(targets.get(k));
        }
        if (factors.isEmpty()) {
            Launches.run(Goal.STORE, Span.ALL, fusion, shape, null);
        } else {
            Launches.multiply(fusion, factors.getFirst(), factors.getLast(), shape);
        }
    }

    /** Kernels write as they read, which is safe only where an element is read at the place that it is written. */
    private static boolean readsWhatItHasWritten(Fusion fusion, List<Storage> factors, List<Storage> targets) {
        for (int k = 0; k < targets.size(); k++) {
            Storage target = targets.get(k);
            if (!factors.isEmpty()
                    && (factors.getFirst().overlaps(target) || factors.getLast().overlaps(target))) {
                return true;
            }
            for (Fusion.Array input : fusion.arrays) {
                if (input.buffer() != null
                        && input.buffer().overlaps(target)
                        && (input.access() != Access.DENSE || input.buffer().offset != target.offset)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A buffer that holds an expression's elements. Each is computed once in a call. */
    Storage stored(Value value) {
        return stored(value, value.shape);
    }

    /** The same in a shape that may close its open sides. */
    Storage stored(Value value, Shape shape) {
        if (value instanceof Storage buffer) {
            return buffer;
        } else if (value instanceof Reshaped matrix) {
            return matrix.storage;
        } else if (isStored(value)) {
            return temporaries.get(value);
        }
        descend(KERNEL_DEPTH);
        Storage result = switch (value) {
            case LineTotals totals -> reduced(totals);
            case Ensemble.Totals totals -> {
                Storage target = own(Storage.empty(shape.engine(), value.type, shape.length()));
                totals.store(stored(totals.rows), target);
                yield target;
            }
            case Product product
            when product.depth == 0 -> own(Storage.zeros(shape.engine(), value.type, shape.length()));
            default -> computed(value, value.type, shape);
        };
        descend(-KERNEL_DEPTH);
        temporaries.put(value, result);
        return result;
    }

    private boolean isStored(Value value) {
        return temporaries != null && temporaries.containsKey(value);
    }

    /** The position of each row of a matrix, as indices. */
    Storage rowStarts(Shape matrix) {
        long[] starts = LongStream.range(0, matrix.rows())
                .map(row -> row * matrix.columns())
                .toArray();
        return own(IndexList.upload(matrix.engine(), starts).storage);
    }

    void descend(int levels) {
        depth += levels;
        if (depth > MAX_DEPTH) {
            throw Fusion.tooLarge(MAX_DEPTH + " levels, of which a reduction or a broadcast makes " + KERNEL_DEPTH);
        }
    }

    private Storage computed(Value value, Type type, Shape shape) {
        Storage result = own(Storage.empty(shape.engine(), type, shape.length()));
        store(List.of(result), List.of(value), shape);
        return result;
    }

    private Storage reduced(LineTotals totals) {
        Engine engine = totals.matrix.engine();
        long lines = totals.shape.length();
        Storage result = own(
                totals.matrix.length() == 0
                        ? Storage.zeros(engine, totals.type, lines)
                        : Storage.empty(engine, totals.type, lines));
        Fusion fusion = fuse(totals.goal, totals.terms);
        fusion.addTarget(result);
        Launches.run(totals.goal, totals.axis, fusion, totals.matrix, null);
        return result;
    }

    private Fusion fuse(Goal goal, List<Value> terms) {
        Type type = Operation.common(terms.getFirst().type, terms.getLast().type);
        var fusion = new Fusion(this, goal);
        for (int k = 0; k < terms.size(); k++) {
            fusion.addResult(terms.get(k), type);
        }
        return fusion;
    }

    private Storage own(Storage temporary) {
        if (temporaries == null) {
            temporaries = new IdentityHashMap<>(4);
        }
        temporaries.put(temporary, temporary);
        return temporary;
    }

    @Override
    public void close() {
        if (temporaries != null) {
            temporaries.values().forEach(Storage::close);
        }
    }
}
