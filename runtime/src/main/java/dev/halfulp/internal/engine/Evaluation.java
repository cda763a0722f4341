package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel.Span;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Memory;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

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
        try (var evaluation = new Evaluation()) {
            evaluation.store(targets, values, shape);
        }
    }

    /** Reduces all elements of one term, or of the products of two, and gives what {@link Executable#run} does. */
    public static long reduce(Goal goal, List<Value> terms, Shape shape) {
        try (var evaluation = new Evaluation()) {
            long result = launch(goal, Span.ALL, evaluation.fuse(terms), shape, null);
            goal.requireTerms(shape.length());
            return result;
        }
    }

    public static void scatter(Goal goal, Storage target, IndexList indices, Value values) {
        indices.requireWithin(target.engine(), target.length());
        Shape shape = Shape.join(indices.storage.shape, values.shape);
        Operation.common(target.type, values.type);
        try (var evaluation = new Evaluation()) {
            var fusion = new Fusion(evaluation);
            fusion.addResult(values, target.type);
            if (fusion.arrays.stream().anyMatch(input -> input.buffer().overlaps(target))) {
                fusion = evaluation.fuse(List.of(evaluation.computed(values, target.type, shape)));
            }
            fusion.addIndices(indices, Access.DENSE);
            fusion.addTarget(target);
            launch(goal, Span.ALL, fusion, shape, indices::grouping);
        }
    }

    private void store(List<Storage> targets, List<Value> values, Shape shape) {
        var fusion = new Fusion(this);
        for (int k = 0; k < targets.size(); k++) {
            fusion.addResult(values.get(k), Operation.common(targets.get(k).type, values.get(k).type));
        }
        if (readsWhatItHasWritten(fusion, targets)) {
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
        launch(Goal.STORE, Span.ALL, fusion, shape, null);
    }

    /** Kernels write as they read, which is safe only where an element is read at the place that it is written. */
    private static boolean readsWhatItHasWritten(Fusion fusion, List<Storage> targets) {
        for (int k = 0; k < targets.size(); k++) {
            Storage target = targets.get(k);
            for (Fusion.Array input : fusion.arrays) {
                if (input.buffer().overlaps(target)
                        && (input.access() != Access.DENSE || input.buffer().offset != target.offset)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A buffer that holds an expression's elements. Each is computed once in a call. */
    Storage stored(Value value) {
        if (value instanceof Storage buffer) {
            return buffer;
        } else if (value instanceof Reshaped matrix) {
            return matrix.storage;
        } else if (temporaries != null && temporaries.containsKey(value)) {
            return temporaries.get(value);
        }
        descend(KERNEL_DEPTH);
        Storage result =
                value instanceof LineTotals totals ? reduced(totals) : computed(value, value.type, value.shape);
        descend(-KERNEL_DEPTH);
        temporaries.put(value, result);
        return result;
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
        Fusion fusion = fuse(totals.terms);
        fusion.addTarget(result);
        launch(totals.goal, totals.axis, fusion, totals.matrix, null);
        return result;
    }

    private Fusion fuse(List<Value> terms) {
        Type type = Operation.common(terms.getFirst().type, terms.getLast().type);
        var fusion = new Fusion(this);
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

    private static long launch(Goal goal, Span span, Fusion fusion, Shape shape, Supplier<int[]> grouping) {
        List<Fusion.Array> arrays = fusion.arrays;
        var memories = new Memory[arrays.size()];
        var offsets = new long[memories.length];
        var strides = new long[memories.length];
        int held = 0;
        try {
            for (; held < memories.length; held++) {
                offsets[held] = arrays.get(held).buffer().offset;
                strides[held] = arrays.get(held).stride();
                memories[held] = arrays.get(held).buffer().acquire();
            }
            if (shape.length() == 0) {
                return 0;
            }
            var arguments = new Arguments(
                    shape.length(), memories, offsets, fusion.scalars(), shape.columns(), strides, grouping);
            return shape.engine().executable(fusion.key(goal, span)).run(arguments);
        } finally {
            while (held > 0) {
                arrays.get(--held).buffer().release();
            }
        }
    }

    @Override
    public void close() {
        if (temporaries != null) {
            temporaries.values().forEach(Storage::close);
        }
    }
}
