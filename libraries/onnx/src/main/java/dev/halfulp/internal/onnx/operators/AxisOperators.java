package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.div;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sqrt;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;

import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.AlongAxis;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The operators that work along axes. Several axes are first brought to the end, and made one. */
final class AxisOperators {
    private AxisOperators() {}

    static void addTo(Operators table) {
        table.add("ReduceSum", 1, 2, node -> reduce(node, Reductions::sum));
        table.add("ReduceMean", 1, 2, node -> reduce(node, Reductions::mean));
        table.add("ReduceMax", 1, 2, node -> reduce(node, Reductions::max));
        table.add("ReduceMin", 1, 2, node -> reduce(node, Reductions::min));
        table.add("ReduceL2", 1, 2, node -> reduce(node, AxisOperators::norm));
        table.add("ReduceL1", 1, 2, node -> reduce(node, (x, axis) -> Reductions.sum(Arithmetic.abs(x), axis)));
        table.add("ReduceSumSquare", 1, 2, node -> reduce(node, (x, axis) -> cast(sumOfSquares(x, axis), x.type)));
        table.add(
                "ReduceLogSumExp",
                1,
                2,
                node -> reduce(
                        node,
                        (x, axis) ->
                                Activations.logSumExp(x, axis, x.type.isFloat() ? x.type.arithmetic() : DataType.F64)));
        table.add("ReduceLogSum", 1, 2, node -> reduce(node, AxisOperators::logSum));
        table.add("ReduceProd", 1, 2, node -> reduce(node, Reductions::product));
        table.add("ArgMax", 1, 1, node -> position(node, true));
        table.add("ArgMin", 1, 1, node -> position(node, false));
        table.add("LpNormalization", 1, 1, AxisOperators::lpNormalization);
        table.add("CumSum", 2, 2, AxisOperators::cumSum);
        table.add("Softmax", 1, 1, node -> softmax(node, Activations::softmax));
        table.add("LogSoftmax", 1, 1, node -> softmax(node, Activations::logSoftmax));
        table.add("BatchNormalization", 5, 5, AxisOperators::batchNormalization);
    }

    private static Lowering reduce(Node node, AlongAxis reduction) {
        Optional<HostTensor> attribute = node.find("axes");
        boolean keeps = node.flag("keepdims", true);
        boolean noneIfEmpty = node.flag("noop_with_empty_axes", false);
        return Lowering.of(in -> {
            long[] axes = in.integers(attribute, 1).orElse(new long[0]);
            boolean all = axes.length == 0 && !noneIfEmpty;
            return reduce(in.get(0), all ? LongStream.range(0, in.get(0).rank()).toArray() : axes, keeps, reduction);
        });
    }

    private static Term reduce(Term x, long[] axes, boolean keeps, AlongAxis reduction) {
        boolean[] reduced = Shapes.axes(axes, x.rank());
        long[] shape = IntStream.range(0, x.rank())
                .filter(axis -> keeps || !reduced[axis])
                .mapToLong(axis -> reduced[axis] ? 1 : x.shape[axis])
                .toArray();
        if (axes.length == 1) {
            return Moves.reshape(reduction.apply(x, Shapes.axis(axes[0], x.rank())), shape);
        }
        Term turned = Moves.transpose(
                x,
                IntStream.range(0, x.rank())
                        .boxed()
                        .sorted(Comparator.comparing(axis -> reduced[axis]))
                        .mapToInt(Integer::intValue)
                        .toArray());
        int first = x.rank() - axes.length;
        return Moves.reshape(reduction.apply(mergeFrom(turned, first), first), shape);
    }

    /** The sum of squares along an axis, in f64, or for integers in 64 bits. */
    private static Term sumOfSquares(Term x, int axis) {
        Term wide = cast(x, x.type.isInteger() ? DataType.INT64 : DataType.F64);
        return Reductions.wideSum(mul(wide, wide), axis);
    }

    private static Term logSum(Term x, int axis) {
        Term sum = cast(Reductions.wideSum(x, axis), x.type.isFloat() ? x.type.arithmetic() : DataType.F64);
        return cast(Arithmetic.call(MathFunction.LOG, sum), x.type);
    }

    private static Term norm(Term x, int axis) {
        return cast(sqrt(sumOfSquares(cast(x, DataType.F64), axis)), x.type);
    }

    /** Divides by the norm L1, L2 or MAX. A line of zeros stays as it is. */
    static Term normalize(Term x, int axis, String kind) {
        Term norm = switch (kind) {
            case "L1" -> Reductions.sum(Arithmetic.abs(x), axis);
            case "L2" -> norm(x, axis);
            default -> Reductions.max(Arithmetic.abs(x), axis);
        };
        return div(x, Arithmetic.where(Arithmetic.equal(norm, like(x, 0)), like(x, 1), norm));
    }

    /** The first or last i32 position of each line's extreme, or of a NaN if it has one. The two zeros are equal. */
    static Term positionOfExtreme(Term x, int axis, boolean largest, boolean last) {
        if (x.shape[axis] == 0) {
            throw new IllegalArgumentException("an empty axis has no largest or smallest element");
        }
        Term extremes = largest ? Reductions.max(x, axis) : Reductions.min(x, axis);
        return Reductions.position(Arithmetic.max(Arithmetic.equal(x, extremes), Arithmetic.differs(x, x)), axis, last);
    }

    /** Makes one axis of all from a given one on. */
    static Term mergeFrom(Term x, int axis) {
        return Moves.reshape(x, Shapes.splice(x.shape, axis, x.rank(), Shapes.length(x.shape, axis, x.rank())));
    }

    private static Lowering position(Node node, boolean largest) {
        long[] axes = {node.integer("axis", 0)};
        boolean keeps = node.flag("keepdims", true);
        boolean last = node.flag("select_last_index", false);
        return Lowering.of(in -> reduce(
                in.get(0), axes, keeps, (x, axis) -> cast(positionOfExtreme(x, axis, largest, last), DataType.INT64)));
    }

    /** Before version 13, a row is all the axes from the given one on. */
    private static Lowering softmax(Node node, AlongAxis function) {
        boolean merges = node.opset < 13;
        long given = node.integer("axis", merges ? 1 : -1);
        return Lowering.of(in -> {
            Term x = in.get(0);
            int axis = Shapes.axis(given, x.rank());
            return Moves.reshape(function.apply(merges ? mergeFrom(x, axis) : x, axis), x.shape);
        });
    }

    private static Lowering lpNormalization(Node node) {
        long axis = node.integer("axis", -1);
        long order = node.integer("p", 2);
        if (order != 1 && order != 2) {
            node.refuse("p = " + order);
        }
        return Lowering.of(in ->
                Arithmetic.widened(in.get(0), x -> normalize(x, Shapes.axis(axis, x.rank()), "L" + order)));
    }

    private static Lowering cumSum(Node node) {
        boolean exclusive = node.flag("exclusive", false);
        boolean reverse = node.flag("reverse", false);
        return Lowering.of(in -> Arithmetic.widened(in.get(0), x -> {
            int axis = Shapes.axis(in.single(1).longs()[0], x.rank());
            long size = x.shape[axis];
            if (x.length == 0) {
                return x;
            }
            UnaryOperator<Term> turn = term -> reverse ? Moves.slice(term, axis, size - 1, size, -1) : term;
            Term sums = Reductions.scan(turn.apply(x), axis);
            return turn.apply(exclusive ? Moves.pad(sums, axis, 1, -1) : sums);
        }));
    }

    private static Lowering batchNormalization(Node node) {
        node.ignore("momentum");
        double epsilon = node.number("epsilon", 1e-5f);
        if (node.flag("training_mode", false) || (node.opset < 7 && !node.flag("is_test", false))) {
            node.refuse("training_mode");
        }
        if (!node.flag("spatial", true)) {
            node.refuse("spatial = 0");
        }
        return Lowering.of(in -> Arithmetic.widened(in.get(0), x -> {
            var channels = new long[Math.max(x.rank() - 1, 1)];
            Arrays.fill(channels, 1);
            channels[0] = x.rank() < 2 ? 1 : x.shape[1];
            IntFunction<Term> parameter = position -> Moves.reshape(cast(in.get(position), x.type), channels);
            Term normal = div(sub(x, parameter.apply(3)), sqrt(add(parameter.apply(4), like(x, epsilon))));
            return add(mul(normal, parameter.apply(1)), parameter.apply(2));
        }));
    }
}
