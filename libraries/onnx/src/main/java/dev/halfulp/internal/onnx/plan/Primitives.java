package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.engine.Goal;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.Layout;
import dev.halfulp.internal.onnx.tensor.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The primitives that compute on the device. */
public final class Primitives {
    private Primitives() {}

    /** Applies a formula to operands that broadcast. */
    public static Term map(DataType type, Formula formula, Term... operands) {
        long[] shape = {};
        for (Term operand : operands) {
            operand.type.onDevice();
            shape = Shapes.broadcast(shape, operand.shape);
        }
        var adapted = new ArrayList<Term>();
        // A kernel takes its shape from its buffers, so it must have one.
        boolean hasBuffer = Arrays.stream(operands).anyMatch(operand -> !isScalar(operand));
        for (Term operand : operands) {
            adapted.add(
                    hasBuffer && isScalar(operand)
                            ? Term.of(
                                    operand.type,
                                    shape,
                                    new Definition.Scalar(
                                            operand.constant().orElseThrow().doubles()[0]),
                                    List.of())
                            : adapt(operand, shape));
            hasBuffer = true;
        }
        return Term.of(type, shape, new Definition.Elementwise(formula), adapted);
    }

    private static boolean isScalar(Term x) {
        return x.length == 1 && x.constant().isPresent();
    }

    private static Term adapt(Term x, long[] shape) {
        if (x.length == Shapes.length(shape)) {
            return x;
        }
        int last = shape.length - 1;
        if (x.columns() == 1 && shape[last] > 1) {
            Term column = adapt(x, Shapes.with(shape, last, 1));
            return Term.of(x.type, shape, new Definition.PerRow(), List.of(column));
        }
        return x.length == shape[last] && x.columns() > 1
                ? Term.of(x.type, shape, new Definition.PerColumn(), List.of(x))
                : Moves.expand(x, shape);
    }

    /** Reduces the last axis, which is not empty, to a size of 1. A sum is in f64, and an extreme in the arithmetic type. */
    public static Term reduce(Goal goal, Term x) {
        DataType type = goal == Goal.SUM ? DataType.F64 : x.type.arithmetic();
        return Term.of(type, Shapes.with(x.shape, x.rank() - 1, 1), new Definition.Reduction(goal), List.of(x));
    }

    /** Products of the matrices in the last two axes, in the arithmetic type. The other axes broadcast. */
    public static Term multiply(Term a, Term b) {
        a.type.onDevice();
        long[] batch = Shapes.broadcast(Arrays.copyOf(a.shape, a.rank() - 2), Arrays.copyOf(b.shape, b.rank() - 2));
        long[] shape = Shapes.splice(batch, batch.length, batch.length, a.shape[a.rank() - 2], b.columns());
        DataType type = a.type.arithmetic();
        if (a.length == 0 || b.length == 0) {
            return Moves.expand(Term.scalar(type, 0), shape);
        }
        if (b.rows() == a.columns() && Moves.layout(a).isDense()) {
            // One right factor serves all, so the left ones make one tall matrix.
            return multiply(
                    type,
                    shape,
                    factor(Moves.reshape(a, a.rows(), a.columns()), new long[0]),
                    factor(b.rank() == 2 ? b : Moves.reshape(b, b.rows(), b.columns()), new long[0]));
        }
        return multiply(type, shape, factor(a, batch), factor(b, batch));
    }

    private static Term multiply(DataType type, long[] shape, Factor left, Factor right) {
        return Term.of(
                type, shape, new Definition.Multiplied(left.layout, right.layout), List.of(left.source, right.source));
    }

    private record Factor(Term source, Layout layout) {}

    /** Reads a view in place if its strides allow that, and else from a copy. */
    private static Factor factor(Term x, long[] batch) {
        int rank = batch.length;
        long rows = x.shape[x.rank() - 2];
        long columns = x.columns();
        Term full = Moves.expand(x, Shapes.splice(batch, rank, rank, rows, columns));
        Layout layout = Moves.layout(full);
        Layout batches = layout.axes(0, rank).merged();
        long columnStride = columns == 1 ? 1 : layout.strides[rank + 1];
        long rowStride = rows > 1 ? layout.strides[rank] : columnStride == 1 ? columns : 1;
        if (batches.shape.length > 2
                || Arrays.stream(batches.strides).anyMatch(stride -> stride < 0)
                || Math.min(rowStride, columnStride) != 1) {
            return new Factor(full, Layout.dense(0, new long[] {1, Shapes.length(batch), rows, columns}));
        }
        var shape = new long[] {1, 1, rows, columns};
        var strides = new long[] {0, 0, rowStride, columnStride};
        int levels = batches.shape.length;
        System.arraycopy(batches.shape, 0, shape, 2 - levels, levels);
        System.arraycopy(batches.strides, 0, strides, 2 - levels, levels);
        return new Factor(Moves.source(full), new Layout(layout.offset, shape, strides));
    }

    /** The f64 totals of a forest, for a matrix of f32 or f64 with a column for each of its features. */
    public static Term walk(Forest forest, Term rows) {
        return Term.of(
                DataType.F64, new long[] {rows.rows(), forest.outputs}, new Definition.Walked(forest), List.of(rows));
    }
}
