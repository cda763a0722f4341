package dev.halfulp;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Memory;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;

/** One call: runs its kernels, holds their buffers open meanwhile, and frees what it has stored on the way. */
final class Evaluation implements AutoCloseable {
    private static final int MAX_DEPTH = 1024;

    /** What a kernel inside another counts for against that limit. */
    private static final int KERNEL_DEPTH = 8;

    /** Null until there is one. */
    private IdentityHashMap<Expr, Buffer> temporaries;

    private int depth;

    private Evaluation() {}

    /** Stores values that fill their targets, which must not overlap each other. */
    static void assign(List<Buffer> targets, List<Expr> values, Extent extent) {
        try (var evaluation = new Evaluation()) {
            evaluation.store(targets, values, extent);
        }
    }

    /** Reduces all elements of one term, or of the products of two, and gives what {@link Executable#run} does. */
    static long reduce(Goal goal, List<Expr> terms, Extent extent) {
        try (var evaluation = new Evaluation()) {
            long result = launch(goal, Kernel.Span.ALL, evaluation.fuse(terms), extent, null);
            goal.requireTerms(extent.length());
            return result;
        }
    }

    static void scatter(Goal goal, Buffer target, Indices indices, Expr values) {
        indices.requireWithin(target.device(), target.length());
        Extent extent = Extent.join(indices.storage.extent, values.extent);
        Operation.common(target.dtype, values.dtype);
        try (var evaluation = new Evaluation()) {
            var fusion = new Fusion(evaluation);
            fusion.addResult(values, target.dtype);
            if (fusion.arrays.stream().anyMatch(input -> input.buffer().overlaps(target))) {
                fusion = evaluation.fuse(List.of(evaluation.computed(values, target.dtype, extent)));
            }
            fusion.addIndices(indices, Access.DENSE);
            fusion.addTarget(target);
            launch(goal, Kernel.Span.ALL, fusion, extent, indices::grouping);
        }
    }

    private void store(List<Buffer> targets, List<Expr> values, Extent extent) {
        var fusion = new Fusion(this);
        for (int k = 0; k < targets.size(); k++) {
            fusion.addResult(values.get(k), Operation.common(targets.get(k).dtype, values.get(k).dtype));
        }
        if (readsWhatItHasWritten(fusion, targets)) {
            var aside = new ArrayList<Expr>();
            for (int k = 0; k < targets.size(); k++) {
                aside.add(computed(values.get(k), targets.get(k).dtype, extent));
            }
            store(targets, aside, extent);
            return;
        }
        for (int k = 0; k < targets.size(); k++) {
            fusion.addTarget(targets.get(k));
        }
        launch(Goal.STORE, Kernel.Span.ALL, fusion, extent, null);
    }

    /** Kernels write as they read, which is safe only where an element is read at the place that it is written. */
    private static boolean readsWhatItHasWritten(Fusion fusion, List<Buffer> targets) {
        for (int k = 0; k < targets.size(); k++) {
            Buffer target = targets.get(k);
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
    Buffer stored(Expr value) {
        if (value instanceof Buffer buffer) {
            return buffer;
        } else if (value instanceof Matrix matrix) {
            return matrix.buffer();
        } else if (temporaries != null && temporaries.containsKey(value)) {
            return temporaries.get(value);
        }
        descend(KERNEL_DEPTH);
        Buffer result =
                value instanceof LineTotals totals ? reduced(totals) : computed(value, value.dtype, value.extent);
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

    private Buffer computed(Expr value, DType dtype, Extent extent) {
        Buffer result = own(Buffer.create(extent.device(), dtype, extent.length(), _ -> {}));
        store(List.of(result), List.of(value), extent);
        return result;
    }

    private Buffer reduced(LineTotals totals) {
        Device device = totals.matrix.device();
        long lines = totals.extent.length();
        Buffer result = own(
                totals.matrix.length() == 0
                        ? device.allocate(totals.dtype, lines)
                        : Buffer.create(device, totals.dtype, lines, _ -> {}));
        Fusion fusion = fuse(totals.terms);
        fusion.addTarget(result);
        launch(
                totals.goal,
                totals.axis == Axis.PER_ROW ? Kernel.Span.ROW : Kernel.Span.COLUMN,
                fusion,
                totals.matrix,
                null);
        return result;
    }

    private Fusion fuse(List<Expr> terms) {
        DType dtype = Operation.common(terms.getFirst().dtype, terms.getLast().dtype);
        var fusion = new Fusion(this);
        for (int k = 0; k < terms.size(); k++) {
            fusion.addResult(terms.get(k), dtype);
        }
        return fusion;
    }

    private Buffer own(Buffer temporary) {
        if (temporaries == null) {
            temporaries = new IdentityHashMap<>(4);
        }
        temporaries.put(temporary, temporary);
        return temporary;
    }

    private static long launch(Goal goal, Kernel.Span span, Fusion fusion, Extent extent, Supplier<int[]> grouping) {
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
            if (extent.length() == 0) {
                return 0;
            }
            var arguments = new Arguments(
                    extent.length(), memories, offsets, fusion.scalars(), extent.columns(), strides, grouping);
            return extent.device().executable(fusion.shape(goal, span)).run(arguments);
        } finally {
            while (held > 0) {
                arrays.get(--held).buffer().release();
            }
        }
    }

    @Override
    public void close() {
        if (temporaries != null) {
            temporaries.values().forEach(Buffer::close);
        }
    }
}
