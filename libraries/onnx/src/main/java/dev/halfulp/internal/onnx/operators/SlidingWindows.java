package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.graph.AlongAxis;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * The windows that a convolution or a pooling slides over images of any number of axes. Images have their channels last
 * here, so that vectorised loops run along the channels.
 */
final class SlidingWindows {
    /** The size of a window along each spatial axis. */
    final long[] kernel;

    final long[] counts;

    private final long[] sizes;
    private final long[] strides;
    private final long[] dilations;
    private final long[] before;
    private final long[] after;

    /** What a node says of its windows. */
    static final class Attributes {
        final Optional<long[]> kernel;

        private final Optional<long[]> strides;
        private final Optional<long[]> dilations;
        private final Optional<long[]> pads;
        private final String padding;
        private final boolean roundsUp;

        Attributes(Node node) {
            kernel = list(node, "kernel_shape", 1);
            strides = list(node, "strides", 1);
            dilations = list(node, "dilations", 1);
            pads = list(node, "pads", 0);
            padding = node.choice("auto_pad", "NOTSET", "", "VALID", "SAME_UPPER", "SAME_LOWER");
            roundsUp = node.flag("ceil_mode", false);
        }

        private static Optional<long[]> list(Node node, String name, long least) {
            Optional<long[]> list = node.find(name).map(HostTensor::longs).filter(values -> values.length > 0);
            if (list.stream()
                    .flatMapToLong(Arrays::stream)
                    .anyMatch(each -> each < least || each > Shapes.MAX_ELEMENTS)) {
                throw new IllegalArgumentException("its " + name + " cannot be " + Arrays.toString(list.get()));
            }
            return list;
        }
    }

    /** Takes images as ONNX has them, with their channels on the second axis. */
    SlidingWindows(Attributes given, Term images, long[] kernel) {
        int axes = kernel.length;
        if (axes == 0 || images.rank() != axes + 2 || Shapes.length(kernel) == 0) {
            throw new IllegalArgumentException("windows of " + Arrays.toString(kernel) + " do not fit " + images);
        }
        this.kernel = kernel;
        sizes = Arrays.copyOfRange(images.shape, 2, axes + 2);
        strides = orFilled(given.strides, axes, 1);
        dilations = orFilled(given.dilations, axes, 1);
        long[] pads = orFilled(given.pads.filter(_ -> !given.padding.equals("VALID")), 2 * axes, 0);
        before = Arrays.copyOf(pads, axes);
        after = Arrays.copyOfRange(pads, axes, 2 * axes);
        counts = new long[axes];
        for (int axis = 0; axis < axes; axis++) {
            if (given.padding.startsWith("SAME")) {
                long total = Math.max(reach(axis, Math.ceilDiv(sizes[axis], strides[axis])) - sizes[axis], 0);
                before[axis] = given.padding.equals("SAME_UPPER") ? total / 2 : total - total / 2;
                after[axis] = total - before[axis];
            }
            long room = before[axis] + sizes[axis] + after[axis] - reach(axis, 1);
            long whole = Math.floorDiv(room, strides[axis]) + 1;
            // With ceil_mode, a last window may hang over the end, provided that it starts before the trailing padding.
            boolean hangs =
                    given.roundsUp && room % strides[axis] != 0 && whole * strides[axis] < before[axis] + sizes[axis];
            counts[axis] = whole + (hangs ? 1 : 0);
            if (counts[axis] <= 0) {
                throw new IllegalArgumentException(images + " is too small for windows of " + Arrays.toString(kernel));
            }
        }
    }

    private static long[] orFilled(Optional<long[]> given, int length, long value) {
        long[] list = given.orElseGet(
                () -> LongStream.range(0, length).map(_ -> value).toArray());
        if (list.length != length) {
            throw new IllegalArgumentException("it needs " + length + " values in place of " + Arrays.toString(list));
        }
        return list;
    }

    /** The positions along an axis that some windows cover, from the first to the last. */
    private long reach(int axis, long windows) {
        return (windows - 1) * strides[axis] + (kernel[axis] - 1) * dilations[axis] + 1;
    }

    static Term channelsLast(Term images) {
        return Moves.moveAxis(images, 1, images.rank() - 1);
    }

    static Term channelsFirst(Term images) {
        return Moves.moveAxis(images, images.rank() - 1, 1);
    }

    int taps() {
        return Shapes.length(kernel);
    }

    /** Pads images as far as the windows reach. A null filling stands for zeros. */
    Term padded(Term images, Term filling) {
        var leading = new long[images.rank()];
        var trailing = new long[images.rank()];
        for (int axis = 0; axis < kernel.length; axis++) {
            leading[axis + 1] = before[axis];
            trailing[axis + 1] = Math.max(reach(axis, counts[axis]) - before[axis] - sizes[axis], 0);
        }
        Term padded = IndexingOperators.surround(images, leading, trailing, filling);
        Shapes.length(Shapes.with(padded.shape, 0, 1));
        return padded;
    }

    /** A view of padded images with the axes image, then those of the window's place, then those within the window, then channel. */
    Term of(Term padded) {
        Layout dense = Layout.dense(0, padded.shape);
        Layout layout = dense;
        for (int axis = 0; axis < kernel.length; axis++) {
            layout = layout.slice(axis + 1, 0, counts[axis], strides[axis])
                    .insert(kernel.length + 1 + axis, kernel[axis], dilations[axis] * dense.strides[axis + 1]);
        }
        return Moves.strided(padded, layout);
    }

    /** For each place in a window, in row-major order, a view of padded images that has the element there of every window. */
    List<Term> tapsOf(Term padded) {
        List<Term> taps = List.of(padded.layout().strides[padded.rank() - 1] == 1 ? padded : Moves.contiguous(padded));
        for (int axis = 0; axis < kernel.length; axis++) {
            var finer = new ArrayList<Term>();
            for (Term tap : taps) {
                for (long place = 0; place < kernel[axis]; place++) {
                    finer.add(Moves.slice(tap, axis + 1, place * dilations[axis], counts[axis], strides[axis]));
                }
            }
            taps = finer;
        }
        return taps;
    }

    /** Reduces each window along its axes in turn, from the last. */
    Term reduce(Term windows, AlongAxis reduction) {
        Term rest = windows;
        for (int axis = 2 * kernel.length; axis > kernel.length; axis--) {
            rest = reduction.apply(rest, axis);
        }
        return Moves.reshape(rest, Shapes.splice(rest.shape, kernel.length + 1, 2 * kernel.length + 1));
    }

    /**
     * Inserts an axis of size 1 for each axis of a window, so that one value for each window broadcasts over its
     * elements.
     */
    Term withWindowAxes(Term x) {
        long[] ones = Arrays.stream(kernel).map(_ -> 1).toArray();
        return Moves.reshape(x, Shapes.splice(x.shape, kernel.length + 1, kernel.length + 1, ones));
    }

    /** How many elements of each window lie in the image, or in it and its stated padding, as f64. */
    Term elementCounts(boolean withPadding) {
        Term product = Term.scalar(DataType.F64, 1);
        for (int axis = 0; axis < kernel.length; axis++) {
            long first = withPadding ? 0 : before[axis];
            long end = before[axis] + sizes[axis] + (withPadding ? after[axis] : 0);
            var within = new double[Math.toIntExact(counts[axis])];
            for (int window = 0; window < within.length; window++) {
                long start = window * strides[axis];
                within[window] = Math.clamp(Math.ceilDiv(end - start, dilations[axis]), 0, (int) kernel[axis])
                        - Math.clamp(Math.ceilDiv(first - start, dilations[axis]), 0, (int) kernel[axis]);
            }
            long[] shape =
                    LongStream.rangeClosed(axis, kernel.length).map(_ -> 1).toArray();
            product = Arithmetic.mul(
                    product, Term.known(new HostTensor(DataType.F64, Shapes.with(shape, 0, within.length), within)));
        }
        return product;
    }
}
