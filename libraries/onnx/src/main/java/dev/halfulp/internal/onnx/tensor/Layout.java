package dev.halfulp.internal.onnx.tensor;

import java.util.Arrays;
import java.util.Objects;

/** Where a tensor's elements lie in an array: from an offset on, with a stride for each dimension. */
public final class Layout {
    public final long offset;
    public final long[] shape;
    public final long[] strides;

    public Layout(long offset, long[] shape, long[] strides) {
        this.offset = offset;
        this.shape = shape;
        this.strides = strides;
    }

    /** Row-major order without gaps. */
    public static Layout dense(long offset, long[] shape) {
        var strides = new long[shape.length];
        long stride = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= shape[axis];
        }
        return new Layout(offset, shape, strides);
    }

    public boolean isDense() {
        Layout merged = merged();
        return merged.shape.length == 0 || (merged.shape.length == 1 && merged.strides[0] == 1);
    }

    /** The same elements in as few dimensions as possible. */
    public Layout merged() {
        var sizes = new long[shape.length];
        var steps = new long[shape.length];
        int rank = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            if (shape[axis] == 1) {
                continue;
            }
            if (rank > 0 && steps[rank - 1] == strides[axis] * shape[axis]) {
                sizes[rank - 1] *= shape[axis];
            } else {
                sizes[rank++] = shape[axis];
            }
            steps[rank - 1] = strides[axis];
        }
        return new Layout(offset, Arrays.copyOf(sizes, rank), Arrays.copyOf(steps, rank));
    }

    /** Keeps a range of the dimensions. */
    public Layout axes(int from, int to) {
        return new Layout(offset, Arrays.copyOfRange(shape, from, to), Arrays.copyOfRange(strides, from, to));
    }

    public Layout permute(int[] order) {
        return new Layout(
                offset,
                Arrays.stream(order).mapToLong(axis -> shape[axis]).toArray(),
                Arrays.stream(order).mapToLong(axis -> strides[axis]).toArray());
    }

    public Layout slice(int axis, long start, long count, long step) {
        return new Layout(
                offset + start * strides[axis],
                Shapes.with(shape, axis, count),
                Shapes.with(strides, axis, count > 1 ? step * strides[axis] : 0));
    }

    /** Repeats it to fill a shape that it broadcasts to. */
    public Layout expand(long[] target) {
        var steps = new long[target.length];
        for (int k = 1; k <= shape.length; k++) {
            steps[target.length - k] = shape[shape.length - k] == 1 ? 0 : strides[shape.length - k];
        }
        return new Layout(offset, target, steps);
    }

    /** The position of each element, in row-major order. */
    public long[] positions() {
        var positions = new long[Shapes.length(shape)];
        if (positions.length > 0) {
            positions[0] = offset;
            int filled = 1;
            for (int axis = shape.length - 1; axis >= 0; axis--) {
                int end = filled * (int) shape[axis];
                for (int k = filled; k < end; k++) {
                    positions[k] = positions[k - filled] + strides[axis];
                }
                filled = end;
            }
        }
        return positions;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Layout layout
                && offset == layout.offset
                && Arrays.equals(shape, layout.shape)
                && Arrays.equals(strides, layout.strides);
    }

    @Override
    public int hashCode() {
        return Objects.hash(offset, Arrays.hashCode(shape), Arrays.hashCode(strides));
    }
}
