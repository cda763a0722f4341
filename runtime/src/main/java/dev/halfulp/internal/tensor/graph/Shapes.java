package dev.halfulp.internal.tensor.graph;

import java.util.Arrays;

/** Arithmetic on the sizes of dimensions. */
public final class Shapes {
    public static final int MAX_ELEMENTS = 1 << 30;
    public static final int MAX_RANK = 32;

    private Shapes() {}

    /** The number of elements, which is checked against the limits. */
    public static int length(long[] shape) {
        if (shape.length > MAX_RANK) {
            throw new IllegalArgumentException(
                    "a tensor may have at most " + MAX_RANK + " dimensions, not " + shape.length);
        }
        long nonzero = 1;
        boolean empty = false;
        for (long size : shape) {
            if (size < 0) {
                throw new IllegalArgumentException("the shape " + Arrays.toString(shape) + " has a negative size");
            } else if (size > MAX_ELEMENTS / nonzero) {
                throw new IllegalArgumentException(
                        "the shape " + Arrays.toString(shape) + " has more than 2^30 elements");
            }
            nonzero *= Math.max(size, 1);
            empty |= size == 0;
        }
        return empty ? 0 : (int) nonzero;
    }

    /** The number of elements of a tensor that need not fit in a Java array. */
    public static long size(long[] shape) {
        long size = 1;
        for (long each : shape) {
            if (each < 0) {
                throw new IllegalArgumentException("the shape " + Arrays.toString(shape) + " has a negative size");
            } else if (Math.multiplyHigh(size, each) != 0 || size * each < 0) {
                throw new IllegalArgumentException(
                        "the shape " + Arrays.toString(shape) + " has more than 2^30 elements");
            }
            size *= each;
        }
        return size;
    }

    /** The product of a range of dimensions. */
    public static int length(long[] shape, int from, int to) {
        return length(Arrays.copyOfRange(shape, from, to));
    }

    /** An axis that may count from the end. */
    public static int axis(long axis, int rank) {
        if (axis < -rank || axis >= rank) {
            throw new IllegalArgumentException("a tensor of rank " + rank + " has no axis " + axis);
        }
        return (int) (axis < 0 ? axis + rank : axis);
    }

    /** Marks some axes, none of which may be named twice. */
    public static boolean[] axes(long[] axes, int rank) {
        var marked = new boolean[rank];
        for (long axis : axes) {
            if (marked[axis(axis, rank)]) {
                throw new IllegalArgumentException("the axes " + Arrays.toString(axes) + " name one twice");
            }
            marked[axis(axis, rank)] = true;
        }
        return marked;
    }

    /** The shape that some terms broadcast to. */
    public static long[] broadcast(Term... terms) {
        long[] shape = terms[0].shape;
        for (int k = 1; k < terms.length; k++) {
            long[] other = terms[k].shape;
            shape = other.length == 0 || Arrays.equals(shape, other)
                    ? shape
                    : shape.length == 0 ? other : broadcast(shape, other);
        }
        return shape;
    }

    /** The shape that two broadcast to, by NumPy's rule. */
    public static long[] broadcast(long[] a, long[] b) {
        var shape = new long[Math.max(a.length, b.length)];
        for (int k = 1; k <= shape.length; k++) {
            long x = k <= a.length ? a[a.length - k] : 1;
            long y = k <= b.length ? b[b.length - k] : 1;
            if (x != y && x != 1 && y != 1) {
                throw new SizeException(
                        "the shapes " + Arrays.toString(a) + " and " + Arrays.toString(b) + " do not broadcast",
                        Math.min(x, y));
            }
            shape[shape.length - k] = x == 1 ? y : x;
        }
        return shape;
    }

    /** Replaces a range of dimensions with others. */
    public static long[] splice(long[] shape, int from, int to, long... others) {
        long[] result = Arrays.copyOf(shape, shape.length - (to - from) + others.length);
        System.arraycopy(others, 0, result, from, others.length);
        System.arraycopy(shape, to, result, from + others.length, shape.length - to);
        return result;
    }

    public static long[] with(long[] shape, int axis, long size) {
        return splice(shape, axis, axis + 1, size);
    }
}
