package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.differs;
import static dev.halfulp.internal.tensor.graph.Arithmetic.div;
import static dev.halfulp.internal.tensor.graph.Arithmetic.equal;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.graph.AlongAxis;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Max and average pooling. */
final class Pooling {
    /** The largest window that is computed in registers. */
    private static final int MOST_TAPS = 16;

    private Pooling() {}

    static void addTo(Operators table) {
        table.add("MaxPool", 1, 1, 2, Pooling::max);
        table.add("AveragePool", 1, 1, Pooling::average);
        table.add("GlobalMaxPool", 1, 1, _ -> global(Reductions::max));
        table.add("GlobalAveragePool", 1, 1, _ -> global(Reductions::mean));
    }

    private static Lowering global(AlongAxis reduction) {
        return Lowering.of(in -> {
            Term x = in.get(0);
            int first = Shapes.axis(1, x.rank()) + 1;
            long[] shape = x.shape.clone();
            Arrays.fill(shape, first, shape.length, 1);
            return Moves.reshape(reduction.apply(AxisOperators.mergeFrom(x, first), first), shape);
        });
    }

    private static Function<Term, SlidingWindows> windows(Node node) {
        var attributes = new SlidingWindows.Attributes(node);
        long[] kernel = node.tensor("kernel_shape").longs();
        return x -> new SlidingWindows(attributes, x, kernel);
    }

    private static Term combine(
            SlidingWindows windows, Term padded, DataType type, BinaryOperator<Term> ofTwo, AlongAxis ofLine) {
        return windows.taps() > MOST_TAPS
                ? windows.reduce(windows.of(padded), ofLine)
                : windows.tapsOf(padded).stream()
                        .map(tap -> cast(tap, type))
                        .reduce(ofTwo)
                        .orElseThrow();
    }

    private static Lowering average(Node node) {
        Function<Term, SlidingWindows> windowsOf = windows(node);
        boolean countsPadding = node.flag("count_include_pad", false);
        return Lowering.of(in -> {
            Term x = in.get(0);
            SlidingWindows windows = windowsOf.apply(x);
            Term sums = combine(
                    windows,
                    windows.padded(SlidingWindows.channelsLast(x), null),
                    DataType.F64,
                    Arithmetic::add,
                    Reductions::wideSum);
            return SlidingWindows.channelsFirst(cast(div(sums, windows.elementCounts(countsPadding)), x.type));
        });
    }

    private static Lowering max(Node node) {
        Function<Term, SlidingWindows> windowsOf = windows(node);
        boolean isColumnMajor = node.flag("storage_order", false);
        return in -> {
            Term x = in.get(0);
            SlidingWindows windows = windowsOf.apply(x);
            Term padded = windows.padded(SlidingWindows.channelsLast(x), like(x, Double.NEGATIVE_INFINITY));
            Term largest = combine(windows, padded, x.type, Arithmetic::max, Reductions::max);
            if (node.outputs.size() == 1) {
                return List.of(SlidingWindows.channelsFirst(largest));
            }
            Term view = windows.of(padded);
            Term all = Moves.reshape(Moves.range((int) x.length), x.shape);
            Term none = like(all, Integer.MAX_VALUE);
            Term wins = Arithmetic.max(equal(view, windows.withWindowAxes(largest)), differs(view, view));
            Term first = windows.reduce(
                    where(wins, windows.of(windows.padded(SlidingWindows.channelsLast(all), none)), none),
                    Reductions::min);
            Term positions = isColumnMajor ? inColumnMajorOrder(first, x.shape) : first;
            return List.of(
                    SlidingWindows.channelsFirst(largest),
                    SlidingWindows.channelsFirst(cast(positions, DataType.INT64)));
        };
    }

    /** Turns positions in row-major order into those with the axes of each image reversed. */
    private static Term inColumnMajorOrder(Term positions, long[] shape) {
        int length = Shapes.length(shape);
        var strides = Layout.dense(0, shape).strides;
        for (int axis = 2; axis < shape.length; axis++) {
            strides[axis] = Shapes.length(shape, 2, axis);
        }
        Term table = Moves.reshape(Moves.strided(Moves.range(length), new Layout(0, shape, strides)), length);
        return Moves.take(table, 0, Arithmetic.min(positions, like(positions, length - 1)));
    }
}
