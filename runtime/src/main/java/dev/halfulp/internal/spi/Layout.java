package dev.halfulp.internal.spi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Where a tensor's elements lie in an array: from an offset on, with a stride for each axis. A mask may limit each axis to a
 * range, outside of which an element is zero and nothing is read. All of it counts elements, and no array is ever changed.
 */
public final class Layout {
    /** Kernels find a row and a column with 32-bit arithmetic. */
    public static final long MAX_SIDE = 1 << 30;

    public final long offset;
    public final long[] shape;
    public final long[] strides;

    /** The first position within the mask along each axis, and the first after it. Both are null if there is no mask. */
    private final long[] starts;

    private final long[] ends;

    public Layout(long offset, long[] shape, long[] strides) {
        this(offset, shape, strides, null, null);
    }

    private Layout(long offset, long[] shape, long[] strides, long[] starts, long[] ends) {
        this.offset = offset;
        this.shape = shape;
        this.strides = strides;
        this.starts = starts;
        this.ends = ends;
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

    public int rank() {
        return shape.length;
    }

    public long length() {
        long length = 1;
        for (long size : shape) {
            length *= size;
        }
        return length;
    }

    public boolean isDense() {
        long stride = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            if (shape[axis] != 1 && strides[axis] != stride) {
                return false;
            }
            stride *= shape[axis];
        }
        return !isMasked();
    }

    public boolean isMasked() {
        return starts != null;
    }

    public boolean masks(int axis) {
        return starts != null && (starts[axis] != 0 || ends[axis] != shape[axis]);
    }

    /** The first position along an axis that is within the mask. */
    public long start(int axis) {
        return starts == null ? 0 : starts[axis];
    }

    /** The first position along an axis that is past the mask. */
    public long end(int axis) {
        return ends == null ? shape[axis] : ends[axis];
    }

    /** Whether all positions along an axis give the same elements. */
    public boolean repeats(int axis) {
        return (strides[axis] == 0 || shape[axis] == 1) && !masks(axis);
    }

    /** Where the element lies that has an index in row-major order. */
    public long position(long index) {
        long position = offset;
        long rest = index;
        for (int axis = shape.length - 1; axis > 0 && rest > 0; axis--) {
            long above = rest / shape[axis];
            position += (rest - above * shape[axis]) * strides[axis];
            rest = above;
        }
        return rest == 0 ? position : position + rest * strides[0];
    }

    /** Whether the element that has an index in row-major order is within the mask. */
    public boolean holds(long index) {
        long rest = index;
        for (int axis = shape.length - 1; starts != null && axis >= 0; axis--) {
            long coordinate = rest % shape[axis];
            if (coordinate < starts[axis] || coordinate >= ends[axis]) {
                return false;
            }
            rest /= shape[axis];
        }
        return true;
    }

    /** The position of each element, in row-major order. */
    public long[] positions() {
        var positions = new long[Math.toIntExact(length())];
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

    public Layout at(long other) {
        return other == offset ? this : new Layout(other, shape, strides, starts, ends);
    }

    /** Keeps a range of the axes. */
    public Layout axes(int from, int to) {
        var order = new int[to - from];
        for (int k = 0; k < order.length; k++) {
            order[k] = from + k;
        }
        return permute(order);
    }

    /** Takes the axes in some order, with a new one of size 1 for each -1. */
    public Layout permute(int... order) {
        var result = new Builder(order.length);
        for (int axis : order) {
            if (axis < 0) {
                result.add(1, 0);
            } else {
                result.add(shape[axis], strides[axis], start(axis), end(axis));
            }
        }
        return result.build(offset);
    }

    /** Puts a new axis before the one that is now at a position. */
    public Layout insert(int position, long size, long stride) {
        var result = new Builder(rank() + 1);
        for (int axis = 0; axis <= rank(); axis++) {
            if (axis == position) {
                result.add(size, stride);
            }
            if (axis < rank()) {
                result.add(shape[axis], strides[axis], start(axis), end(axis));
            }
        }
        return result.build(offset);
    }

    /** Takes some positions along an axis, a step apart. */
    public Layout slice(int axis, long first, long count, long step) {
        if (!masks(axis)) {
            return with(axis, first, count, count > 1 ? step : 0, 0, count);
        }
        long from = step > 0 ? start(axis) : end(axis) - 1;
        long to = step > 0 ? end(axis) : start(axis) - 1;
        return with(
                axis,
                first,
                count,
                count > 1 ? step : 0,
                Math.ceilDiv(from - first, step),
                Math.ceilDiv(to - first, step));
    }

    /** Puts zeros before and after the elements along an axis. A negative count takes elements away. */
    public Layout pad(int axis, long before, long after) {
        return with(axis, -before, shape[axis] + before + after, 1, start(axis) + before, end(axis) + before);
    }

    private Layout with(int changed, long first, long size, long step, long start, long end) {
        var result = new Builder(rank());
        for (int axis = 0; axis < rank(); axis++) {
            if (axis == changed) {
                result.add(size, step * strides[axis], Math.clamp(start, 0, size), Math.clamp(end, 0, size));
            } else {
                result.add(shape[axis], strides[axis], start(axis), end(axis));
            }
        }
        return result.build(offset + first * strides[changed]);
    }

    /** Repeats it to fill a shape that it broadcasts to. */
    public Layout expand(long[] target) {
        if (Arrays.equals(shape, target)) {
            return this;
        }
        var result = new Builder(target.length);
        for (int axis = 0; axis < target.length; axis++) {
            int own = axis - (target.length - rank());
            if (own < 0) {
                result.add(target[axis], 0);
            } else if (shape[own] == 1) {
                result.add(target[axis], 0, 0, masks(own) ? 0 : target[axis]);
            } else {
                result.add(shape[own], strides[own], start(own), end(own));
            }
        }
        return result.build(offset);
    }

    /** A layout of the same elements in another shape of the same length, or null if strides cannot describe that. */
    public Layout reshape(long... target) {
        if (isDense() || length() == 0) {
            return dense(offset, target);
        }
        Layout from = merged();
        var result = new Builder(target.length);
        int axis = -1;
        long rest = 1;
        for (long size : target) {
            if (size == 1) {
                result.add(1, 0);
                continue;
            }
            rest = rest > 1 ? rest : from.shape[++axis];
            if (rest % size != 0 || (from.masks(axis) && size != from.shape[axis])) {
                return null;
            }
            rest /= size;
            result.add(size, rest * from.strides[axis], from.start(axis), from.masks(axis) ? from.end(axis) : size);
        }
        return rest == 1 && axis == from.rank() - 1 ? result.build(offset) : null;
    }

    /** A layout of the same elements with as few axes as possible. */
    public Layout merged() {
        return merge(List.of(this), rank(), Long.MAX_VALUE).getFirst();
    }

    /**
     * Joins those of the first axes of some layouts that follow each other in all of them, and drops those of size 1.
     *
     * @param axes how many to look at. The layouts agree in their sizes
     * @param longest the most positions that a joined axis may have
     */
    public static List<Layout> merge(List<Layout> layouts, int axes, long longest) {
        // For each axis that remains: its size, and the last of the axes that it joins.
        var sizes = new long[axes];
        var lasts = new int[axes];
        int count = 0;
        for (int axis = 0; axis < axes; axis++) {
            long size = layouts.getFirst().shape[axis];
            boolean masked = false;
            boolean follows = count > 0 && sizes[count - 1] * size <= longest;
            for (int k = 0; k < layouts.size(); k++) {
                Layout layout = layouts.get(k);
                masked |= layout.masks(axis);
                follows = follows
                        && !layout.masks(lasts[count - 1])
                        && layout.strides[lasts[count - 1]] == layout.strides[axis] * size;
            }
            if (size != 1 || masked) {
                follows &= !masked;
                count += follows ? 0 : 1;
                sizes[count - 1] = follows ? sizes[count - 1] * size : size;
                lasts[count - 1] = axis;
            }
        }
        if (count == axes) {
            return layouts;
        }
        var merged = new ArrayList<Layout>(layouts.size());
        for (int k = 0; k < layouts.size(); k++) {
            Layout layout = layouts.get(k);
            var result = new Builder(layout.rank() - axes + count);
            for (int joined = 0; joined < count; joined++) {
                int axis = lasts[joined];
                result.add(
                        sizes[joined],
                        layout.strides[axis],
                        layout.start(axis),
                        layout.masks(axis) ? layout.end(axis) : sizes[joined]);
            }
            for (int axis = axes; axis < layout.rank(); axis++) {
                result.add(layout.shape[axis], layout.strides[axis], layout.start(axis), layout.end(axis));
            }
            merged.add(result.build(layout.offset));
        }
        return merged;
    }

    /** Makes two axes of one that has no mask. The first has a size that divides the old one. */
    public Layout split(int axis, long size) {
        long inner = shape[axis] / size;
        return slice(axis, 0, inner, 1).insert(axis, size, inner * strides[axis]);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Layout layout
                && offset == layout.offset
                && Arrays.equals(shape, layout.shape)
                && Arrays.equals(strides, layout.strides)
                && Arrays.equals(starts, layout.starts)
                && Arrays.equals(ends, layout.ends);
    }

    @Override
    public int hashCode() {
        return Objects.hash(offset, Arrays.hashCode(shape), Arrays.hashCode(strides));
    }

    @Override
    public String toString() {
        return offset + " + " + Arrays.toString(shape) + " * " + Arrays.toString(strides)
                + (isMasked() ? " within " + Arrays.toString(starts) + " and " + Arrays.toString(ends) : "");
    }

    private static final class Builder {
        private final long[] shape;
        private final long[] strides;

        /** Both are null until an axis has a mask. */
        private long[] starts;

        private long[] ends;
        private int rank;

        Builder(int axes) {
            shape = new long[axes];
            strides = new long[axes];
        }

        void add(long size, long stride) {
            add(size, stride, 0, size);
        }

        void add(long size, long stride, long start, long end) {
            if (starts == null && (start != 0 || end != size)) {
                starts = new long[shape.length];
                ends = shape.clone();
            }
            if (starts != null) {
                starts[rank] = start;
                ends[rank] = end;
            }
            shape[rank] = size;
            strides[rank++] = stride;
        }

        Layout build(long offset) {
            return new Layout(offset, shape, strides, starts, ends);
        }
    }
}
