package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.Layout;
import dev.halfulp.internal.onnx.tensor.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The primitives that rearrange elements. Views of views make one view, so nothing is copied until a kernel needs it. */
public final class Moves {
    private Moves() {}

    /** The term whose elements a view reads. */
    static Term source(Term x) {
        return x.definition instanceof Definition.Strided ? x.operands.getFirst() : x;
    }

    /** Where a term's elements lie in those of its {@link #source}. */
    static Layout layout(Term x) {
        return x.definition instanceof Definition.Strided view ? view.layout() : Layout.dense(0, x.shape);
    }

    private static Term view(Term source, Layout layout) {
        if (layout.isDense() && Shapes.length(layout.shape) == source.length) {
            if (Arrays.equals(layout.shape, source.shape)) {
                return source;
            } else if (source.definition instanceof Definition.Known(HostTensor tensor, boolean lasting)) {
                return lasting ? Term.weights(tensor.reshape(layout.shape)) : Term.known(tensor.reshape(layout.shape));
            } else if (source.staysOnHost()) {
                return source.onHost(source.type, layout.shape, tensor -> tensor.reshape(layout.shape));
            }
        }
        return source.staysOnHost()
                ? source.onHost(source.type, layout.shape, tensor -> tensor.take(layout.positions(), layout.shape))
                : Term.of(source.type, layout.shape, new Definition.Strided(layout), List.of(source));
    }

    public static Term reshape(Term x, long... shape) {
        if (Shapes.length(shape) != x.length) {
            throw new IllegalArgumentException(x + " cannot take the shape " + Arrays.toString(shape));
        } else if (Arrays.equals(shape, x.shape)) {
            return x;
        }
        Layout layout = layout(x);
        return layout.isDense() ? view(source(x), Layout.dense(layout.offset, shape)) : view(x, Layout.dense(0, shape));
    }

    public static Term transpose(Term x, int... order) {
        return view(source(x), layout(x).permute(order));
    }

    /** Moves one axis, and keeps the order of the others. */
    public static Term moveAxis(Term x, int from, int to) {
        var order = new ArrayList<>(IntStream.range(0, x.rank())
                .filter(axis -> axis != from)
                .boxed()
                .toList());
        order.add(to, from);
        return from == to
                ? x
                : transpose(x, order.stream().mapToInt(Integer::intValue).toArray());
    }

    /** Takes positions along an axis, which the caller has checked. */
    public static Term slice(Term x, int axis, long start, long count, long step) {
        return view(source(x), layout(x).slice(axis, start, count, step));
    }

    /** Broadcasts to exactly this shape. */
    public static Term expand(Term x, long... shape) {
        if (!Arrays.equals(Shapes.broadcast(x.shape, shape), shape)) {
            throw new IllegalArgumentException(x + " does not broadcast to " + Arrays.toString(shape));
        }
        return Arrays.equals(x.shape, shape) ? x : view(source(x), layout(x).expand(shape));
    }

    /** Stacks the parts with the axis in front, where each is one range of the result. */
    public static Term concat(List<Term> parts, int axis) {
        Term first = parts.getFirst();
        first.requireTypeOf(parts);
        long size = 0;
        for (Term part : parts) {
            if (part.rank() != first.rank()
                    || !Arrays.equals(Shapes.with(part.shape, axis, 0), Shapes.with(first.shape, axis, 0))) {
                throw new IllegalArgumentException(first + " and " + part + " cannot be joined along axis " + axis);
            }
            size += part.shape[axis];
        }
        List<Term> filled = parts.stream().filter(part -> part.length > 0).toList();
        if (filled.size() == 1) {
            return filled.getFirst();
        }
        List<Term> turned = parts.stream().map(part -> moveAxis(part, axis, 0)).toList();
        long[] shape = Shapes.with(turned.getFirst().shape, 0, size);
        Term stack = parts.stream().allMatch(Term::staysOnHost)
                ? Term.onHost(first.type, shape, turned, tensors -> HostTensor.join(shape, tensors))
                : Term.of(
                        first.type,
                        shape,
                        new Definition.Stacked(),
                        turned.stream().filter(part -> part.length > 0).toList());
        return moveAxis(stack, 0, axis);
    }

    public static Term gather(Term x, int axis, Term indices) {
        if (!indices.type.isInteger()) {
            throw new IllegalArgumentException("indices must be integers, not " + indices.type);
        }
        long[] shape = Shapes.splice(x.shape, axis, axis + 1, indices.shape);
        if (!x.staysOnHost()) {
            return Term.of(x.type, shape, new Definition.Gathered(axis), List.of(x, indices));
        }
        return Term.onHost(x.type, shape, List.of(x, indices), tensors -> {
            long[] first = gathered(x.shape, axis, tensors.getLast());
            long stride = Shapes.length(x.shape, axis, x.rank());
            var positions = new long[Shapes.length(shape)];
            Arrays.setAll(positions, k -> k / first.length * stride + first[k % first.length]);
            return tensors.getFirst().take(positions, shape);
        });
    }

    /** The positions that a gather reads where all axes before its own are at 0. */
    static long[] gathered(long[] shape, int axis, HostTensor indices) {
        int inner = Shapes.length(shape, axis + 1, shape.length);
        long[] chosen = checked(shape, axis, indices);
        var positions = new long[Shapes.length(new long[] {chosen.length, inner})];
        Arrays.setAll(positions, k -> chosen[k / inner] * inner + k % inner);
        return positions;
    }

    /** Where each run of neighbours that a gather reads starts. */
    static long[] gatheredRuns(long[] shape, int axis, HostTensor indices) {
        int inner = Shapes.length(shape, axis + 1, shape.length);
        long[] chosen = checked(shape, axis, indices);
        var starts = new long[Shapes.length(shape, 0, axis) * chosen.length];
        Arrays.setAll(starts, k -> (k / chosen.length * shape[axis] + chosen[k % chosen.length]) * inner);
        return starts;
    }

    /** An index may count from the end. */
    private static long[] checked(long[] shape, int axis, HostTensor indices) {
        long[] chosen = indices.longs();
        for (int k = 0; k < chosen.length; k++) {
            if (chosen[k] < -shape[axis] || chosen[k] >= shape[axis]) {
                throw new IllegalArgumentException("the index " + chosen[k] + " is outside axis " + axis
                        + " of a tensor of shape " + Arrays.toString(shape));
            }
            chosen[k] += chosen[k] < 0 ? shape[axis] : 0;
        }
        return chosen;
    }
}
