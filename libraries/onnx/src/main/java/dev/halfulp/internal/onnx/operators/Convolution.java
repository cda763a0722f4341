package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Conv as im2col and a matrix product: each window of the images becomes a row, and is multiplied by the filters. The
 * windows are copied a tile at a time, and elementwise work that follows runs in the product's epilogue. A result keeps
 * its channels last in memory, for the next convolution.
 */
final class Convolution {
    /** A window of up to this many rows is copied with one launch for each row, which gives long contiguous runs. */
    private static final int MOST_ROWS = 16;

    /**
     * The largest depthwise window that is computed in registers. Its chain of fma must fit in one block of the
     * product's order.
     */
    private static final int MOST_TAPS = 81;

    private final SlidingWindows.Attributes attributes;
    private final long groups;

    /**
     * Weights as a right factor, whose rows go over the window with the channels innermost. Groups have a matrix each, but those of a
     * depthwise convolution have a column each.
     *
     * @param shape that of the weights as ONNX has them
     */
    @SuppressWarnings("ArrayRecordComponent") // Filters are never compared.
    private record Filters(Term matrix, long[] shape) {}

    private Convolution(Node node) {
        attributes = new SlidingWindows.Attributes(node);
        groups = node.integer("group", 1);
    }

    static void addTo(Operators table) {
        table.add("Conv", 2, 3, node -> new Convolution(node).lowering());
    }

    private Lowering lowering() {
        return Lowering.of(in -> apply(in, filters(in.get(1))))
                .orWithWeights(weights -> weights.replace(
                                1, groups, Filters.class, given -> kept(filters(given), weights))
                        .map(filters -> Lowering.of(in -> apply(in, filters))));
    }

    private Filters kept(Filters filters, Weights weights) {
        Term matrix = filters.matrix;
        if (matrix.length <= 1) {
            return null;
        }
        boolean codes = groups == 1 && weights.order() == Contraction.Order.FIXED16 && Products.suitsFixed16(matrix);
        return new Filters(
                codes ? weights.code(matrix, matrix.type, weights.order()) : weights.keep(matrix), filters.shape);
    }

    private boolean isDepthwise(long[] shape) {
        return groups > 1 && shape[0] == groups && shape[1] == 1 && Shapes.length(shape, 2, shape.length) <= MOST_TAPS;
    }

    private Filters filters(Term weights) {
        long[] shape = weights.shape;
        if (shape.length < 3 || groups <= 0 || shape[0] % groups != 0 || !weights.type.isFloat()) {
            throw new IllegalArgumentException(
                    "the weights " + weights + " are not filters of floats in " + groups + " groups");
        }
        long depth = Shapes.length(shape, 1, shape.length);
        Term rows = SlidingWindows.channelsLast(weights);
        Term matrix = groups == 1 || isDepthwise(shape)
                ? Moves.transpose(Moves.reshape(rows, shape[0], depth), 1, 0)
                : Moves.transpose(Moves.reshape(rows, groups, shape[0] / groups, depth), 0, 2, 1);
        return new Filters(matrix, shape);
    }

    private Term apply(Inputs in, Filters filters) {
        Term x = in.get(0);
        x.requireTypeOf(filters.matrix);
        long[] kernel = Arrays.copyOfRange(filters.shape, 2, filters.shape.length);
        var windows = new SlidingWindows(attributes, x, kernel);
        if (x.shape[1] != groups * filters.shape[1] || !Arrays.equals(attributes.kernel.orElse(kernel), kernel)) {
            throw new IllegalArgumentException("filters of shape " + Arrays.toString(filters.shape) + " in " + groups
                    + " groups do not fit " + x + " or its kernel_shape");
        }
        Term padded = windows.padded(SlidingWindows.channelsLast(x), null);
        Term sums = groups == 1
                ? Products.multiply(patches(windows.of(padded), kernel.length + 1), filters.matrix)
                : isDepthwise(filters.shape)
                        ? depthwise(windows.tapsOf(padded), filters.matrix)
                        : grouped(windows.of(padded), filters.matrix);
        if (in.has(2)) {
            sums = add(sums, Moves.reshape(cast(in.get(2), sums.type), filters.shape[0]));
        }
        return SlidingWindows.channelsFirst(cast(sums, x.type));
    }

    /** im2col: flattens each window to a row. A window's axes are those from {@code axis} on. */
    private static Term patches(Term windows, int axis) {
        long rows = windows.shape[axis];
        boolean byRows = axis + 2 < windows.rank()
                && rows <= MOST_ROWS
                && !windows.layout().isDense();
        Term copied = byRows
                ? Moves.concat(
                        LongStream.range(0, rows)
                                .mapToObj(row -> Moves.slice(windows, axis, row, 1, 1))
                                .toList(),
                        axis)
                : windows;
        return AxisOperators.mergeFrom(Moves.contiguous(copied), axis);
    }

    /**
     * A depthwise convolution, vectorised along the channels. As a product of one column it would use only one lane.
     */
    private static Term depthwise(List<Term> taps, Term matrix) {
        DataType type = matrix.type.arithmetic();
        Term sums = Term.scalar(type, 0);
        for (int tap = 0; tap < taps.size(); tap++) {
            Term weights = Moves.reshape(Moves.slice(matrix, 0, tap, 1, 1), matrix.columns());
            sums = Arithmetic.apply(Operator.FMA, cast(taps.get(tap), type), cast(weights, type), sums);
        }
        return sums;
    }

    private Term grouped(Term windows, Term matrices) {
        int last = windows.rank() - 1;
        int axes = last / 2;
        Term split = Moves.reshape(
                windows, Shapes.splice(windows.shape, last, last + 1, groups, windows.columns() / groups));
        Term rows = patches(Moves.moveAxis(split, last, 0), axes + 2);
        long[] ones = LongStream.range(0, axes).map(_ -> 1).toArray();
        Term sums = Products.multiply(rows, Moves.reshape(matrices, Shapes.splice(matrices.shape, 1, 1, ones)));
        return AxisOperators.mergeFrom(Moves.moveAxis(sums, 0, axes + 1), axes + 1);
    }
}
