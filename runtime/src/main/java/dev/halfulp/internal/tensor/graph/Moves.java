package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.spi.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The primitives that rearrange elements. A view of a view is one view, so nothing is copied until a kernel needs it. */
public final class Moves {
    /** The longest range that is uploaded. A longer one is computed from two. */
    private static final int LONGEST_RANGE = 1 << 16;

    private Moves() {}

    /** Some of the elements of a term, at positions that count in its own row-major order. */
    public static Term strided(Term x, Layout layout) {
        Term dense = contiguous(x);
        return view(dense.source(), layout.at(dense.layout().offset + layout.offset));
    }

    private static Term view(Term source, Layout layout) {
        var view = new Term(source.type, layout.shape, new Definition.View(layout), source);
        if (!view.isWhole()) {
            return view.length == 1 ? view.folded() : view;
        } else if (Arrays.equals(layout.shape, source.shape)) {
            return source;
        }
        return source.definition instanceof Definition.Known known
                ? Term.constant(known.tensor().reshape(layout.shape), known.lasting())
                : view.length == 1 ? view.folded() : view;
    }

    /** The elements of a term with no gaps between them, in row-major order. */
    public static Term contiguous(Term x) {
        return x.definition instanceof Definition.View view && !view.layout().isDense() ? Arithmetic.copy(x) : x;
    }

    /** A view with a size of 1 along each axis that it only repeats its elements on. */
    static Term withoutRepeats(Term x) {
        if (!(x.definition instanceof Definition.View view) || x.length == 0) {
            return x;
        }
        Layout layout = view.layout();
        for (int axis = 0; axis < layout.rank(); axis++) {
            layout = layout.shape[axis] > 1 && layout.repeats(axis) ? layout.slice(axis, 0, 1, 1) : layout;
        }
        return layout.length() == x.length ? x : view(x.source(), layout);
    }

    public static Term reshape(Term x, long... shape) {
        if (Shapes.size(shape) != x.length) {
            throw new IllegalArgumentException(x + " cannot take the shape " + Arrays.toString(shape));
        } else if (Arrays.equals(shape, x.shape)) {
            return x;
        }
        Layout layout = x.layout().reshape(shape);
        return layout != null ? view(x.source(), layout) : view(Arithmetic.copy(x), Layout.dense(0, shape));
    }

    public static Term transpose(Term x, int... order) {
        return view(x.source(), x.layout().permute(order));
    }

    /** Moves one axis, and keeps the order of the others. */
    public static Term moveAxis(Term x, int from, int to) {
        var order = new int[x.rank()];
        for (int axis = 0, old = 0; axis < order.length; axis++) {
            old += old == from ? 1 : 0;
            order[axis] = axis == to ? from : old++;
        }
        return from == to ? x : transpose(x, order);
    }

    /** Takes positions along an axis, which the caller has checked. */
    public static Term slice(Term x, int axis, long start, long count, long step) {
        return view(x.source(), x.layout().slice(axis, start, count, step));
    }

    /** The slice at one position along an axis, without that axis. */
    public static Term at(Term x, int axis, long position) {
        return reshape(slice(x, axis, position, 1, 1), Shapes.splice(x.shape, axis, axis + 1));
    }

    /** Joins terms of one shape along a new axis. */
    public static Term stack(List<Term> parts, int axis) {
        var widened = new ArrayList<Term>();
        for (Term part : parts) {
            if (part.rank() != parts.getFirst().rank()) {
                throw new IllegalArgumentException(parts.getFirst() + " and " + part + " cannot be stacked");
            }
            widened.add(reshape(part, Shapes.splice(part.shape, axis, axis, 1)));
        }
        return concat(widened, axis);
    }

    /** Puts zeros before and after the elements along an axis. A negative count takes elements away. */
    public static Term pad(Term x, int axis, long before, long after) {
        long[] shape = Shapes.with(x.shape, axis, x.shape[axis] + before + after);
        return x.length == 0
                ? expand(Term.known(HostTensor.blank(x.type)), shape)
                : view(x.source(), x.layout().pad(axis, before, after));
    }

    /** Broadcasts to exactly this shape. */
    public static Term expand(Term x, long... shape) {
        if (Arrays.equals(x.shape, shape)) {
            return x;
        } else if (!Arrays.equals(Shapes.broadcast(x.shape, shape), shape)) {
            throw new IllegalArgumentException(x + " does not broadcast to " + Arrays.toString(shape));
        }
        return view(x.source(), x.layout().expand(shape));
    }

    /** The i32s from 0 on. */
    public static Term range(int length) {
        if (length <= LONGEST_RANGE) {
            return Term.range(length);
        }
        Term high = reshape(Term.range(Math.ceilDiv(length, LONGEST_RANGE)), Math.ceilDiv(length, LONGEST_RANGE), 1);
        Term all =
                Arithmetic.add(Arithmetic.mul(high, Arithmetic.like(high, LONGEST_RANGE)), Term.range(LONGEST_RANGE));
        return slice(reshape(all, all.length), 0, 0, length, 1);
    }

    /** Each position along an axis of a shape, as i32s that broadcast to it. */
    public static Term positions(long[] shape, int axis) {
        return alongAxis(range(Math.toIntExact(shape[axis])), shape.length - 1 - axis);
    }

    /** Appends some axes of size 1. */
    private static Term alongAxis(Term x, int after) {
        long[] shape = Arrays.copyOf(x.shape, x.rank() + after);
        Arrays.fill(shape, x.rank(), shape.length, 1);
        return reshape(x, shape);
    }

    public static Term concat(List<Term> parts, int axis) {
        Term first = parts.getFirst();
        var filled = new ArrayList<Term>();
        long size = 0;
        for (Term part : parts) {
            first.requireTypeOf(part);
            if (part.rank() != first.rank()
                    || !Arrays.equals(Shapes.with(part.shape, axis, 0), Shapes.with(first.shape, axis, 0))) {
                throw new IllegalArgumentException(first + " and " + part + " cannot be joined along axis " + axis);
            }
            size += part.shape[axis];
            if (part.length > 0) {
                filled.add(part);
            }
        }
        if (filled.size() == 1) {
            return filled.getFirst();
        }
        Term[] all = filled.toArray(new Term[0]);
        MemoryOrder order = MemoryOrder.of(all, first.rank(), 0);
        if (order != null) {
            return order.apply(all, arranged -> concat(List.of(arranged), order.placeOf(axis)));
        }
        var definition = new Definition.Joined(axis);
        Term joined = new Term(
                        first.type, Shapes.with(first.shape, axis, size), definition, filled.toArray(new Term[0]))
                .folded();
        if (joined.operands.length == 0) {
            return joined;
        }
        filled.replaceAll(Arithmetic::copy);
        return joined.with(filled.toArray(new Term[0]));
    }

    /** The slices along an axis at some indices, which may count from the end. One that is out of range fails the run. */
    public static Term gather(Term x, int axis, Term indices) {
        return take(x, axis, withinAxis(indices, x.shape, axis));
    }

    /** Indices along an axis, counted from its start. One that is out of range fails the run, and until then stands for some other. */
    public static Term withinAxis(Term indices, long[] shape, int axis) {
        long size = shape[axis];
        if (!indices.type.isInteger()) {
            throw new IllegalArgumentException("indices must be integers, not " + indices.type);
        } else if (size == 0 && indices.length > 0) {
            throw new IllegalArgumentException(
                    "axis " + axis + " of a tensor of shape " + Arrays.toString(shape) + " is empty");
        }
        Optional<HostTensor> known = indices.length == 1 ? indices.constant() : Optional.empty();
        if (known.isPresent()) {
            requireWithin(known.get(), shape, axis);
            return Term.known(HostTensor.ofLongs(indices.type, indices.shape, new long[] {
                Math.floorMod(known.get().longs()[0], size)
            }));
        }
        Term given = Arithmetic.checked(indices, tensor -> requireWithin(tensor, shape, axis));
        Term zero = Arithmetic.like(given, 0);
        Term counted = Arithmetic.where(
                Arithmetic.less(given, zero), Arithmetic.add(given, Arithmetic.like(given, (double) size)), given);
        return Arithmetic.min(Arithmetic.max(counted, zero), Arithmetic.like(given, (double) (size - 1)));
    }

    private static void requireWithin(HostTensor indices, long[] shape, int axis) {
        for (long index : indices.longs()) {
            if (index < -shape[axis] || index >= shape[axis]) {
                throw new SizeException(
                        "the index " + index + " is outside axis " + axis + " of a tensor of shape "
                                + Arrays.toString(shape),
                        shape[axis]);
            }
        }
    }

    /** The slices along an axis at some indices, which are known to be at least 0 and less than its size. */
    public static Term take(Term x, int axis, Term indices) {
        long[] shape = Shapes.splice(x.shape, axis, axis + 1, indices.shape);
        Optional<HostTensor> known = indices.length == 1 ? indices.constant() : Optional.empty();
        if (known.isPresent()) {
            return reshape(slice(x, axis, known.get().longs()[0], 1, 1), shape);
        }
        Term source = gatherable(x);
        Layout own = source.layout();
        long[] strides = Shapes.splice(own.strides, axis, axis + 1, new long[indices.rank()]);
        Term offsets = offsets(indices, own.strides[axis], source.source().length);
        return gathered(
                source.source(),
                new Layout(own.offset, shape, strides),
                alongAxis(offsets, x.rank() - 1 - axis),
                (x.shape[axis] - 1) * own.strides[axis]);
    }

    /** For each of some indices, the element in its own place but along an axis. They are known to be in range. */
    public static Term takeAlong(Term x, int axis, Term indices) {
        Term source = gatherable(x);
        Layout own = source.layout();
        return gathered(
                source.source(),
                new Layout(own.offset, indices.shape, Shapes.with(own.strides, axis, 0)),
                offsets(indices, own.strides[axis], source.source().length),
                (x.shape[axis] - 1) * own.strides[axis]);
    }

    private static Term gatherable(Term x) {
        Layout layout = x.layout();
        boolean suits = !layout.isMasked();
        for (long stride : layout.strides) {
            suits &= stride >= 0;
        }
        return suits ? x : Arithmetic.copy(x);
    }

    private static Term offsets(Term indices, long stride, long sourceLength) {
        if (stride == 1) {
            return indices;
        }
        Term typed = Arithmetic.cast(indices, sourceLength <= Integer.MAX_VALUE ? DataType.INT32 : DataType.INT64);
        return Arithmetic.mul(typed, Arithmetic.like(typed, (double) stride));
    }

    static Term gathered(Term source, Layout layout, Term offsets, long reach) {
        Term unmasked = offsets.layout().isMasked() ? Arithmetic.copy(offsets) : offsets;
        return new Term(source.type, layout.shape, new Definition.Gathered(layout, reach), source, unmasked).folded();
    }
}
