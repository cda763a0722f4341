package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.onnx.operators.Arithmetic.add;
import static dev.halfulp.internal.onnx.operators.Arithmetic.cast;
import static dev.halfulp.internal.onnx.operators.Arithmetic.div;
import static dev.halfulp.internal.onnx.operators.Arithmetic.like;
import static dev.halfulp.internal.onnx.operators.Arithmetic.mul;
import static dev.halfulp.internal.onnx.operators.Arithmetic.sqrt;
import static dev.halfulp.internal.onnx.operators.Arithmetic.sub;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.onnx.plan.Moves;
import dev.halfulp.internal.onnx.plan.Term;
import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.Shapes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The operators that work along axes. Each brings its axes to the end, where they make rows. */
final class AxisOperators {
    /** ONNX's code for f32. */
    private static final int FLOAT = 1;

    private AxisOperators() {}

    static void addTo(Operators table) {
        table.add("ReduceSum", 1, 2, node -> reduce(node, Reductions::sum));
        table.add("ReduceMean", 1, 2, node -> reduce(node, Reductions::mean));
        table.add("ReduceMax", 1, 2, node -> reduce(node, Reductions::max));
        table.add("ReduceMin", 1, 2, node -> reduce(node, Reductions::min));
        table.add("ReduceL2", 1, 2, node -> reduce(node, Reductions::norm));
        table.add("ReduceL1", 1, 2, node -> reduce(node, x -> Reductions.sum(Arithmetic.abs(x))));
        table.add("ReduceSumSquare", 1, 2, node -> reduce(node, x -> cast(Reductions.sumOfSquares(x), x.type)));
        table.add("ReduceLogSumExp", 1, 2, node -> reduce(node, Reductions::logSumExp));
        table.add("ReduceProd", 1, 2, node -> reduce(node, Reductions::product));
        table.add("ArgMax", 1, 1, node -> position(node, Reductions::argMax));
        table.add("ArgMin", 1, 1, node -> position(node, Reductions::argMin));
        table.add("LpNormalization", 1, 1, AxisOperators::lpNormalization);
        table.add("CumSum", 2, 2, AxisOperators::cumSum);
        table.add("Softmax", 1, 1, node -> softmax(node, Reductions::softmax));
        table.add("LogSoftmax", 1, 1, node -> softmax(node, Reductions::logSoftmax));
        table.add("LayerNormalization", 2, 3, 3, AxisOperators::layerNormalization);
        table.add("BatchNormalization", 5, 5, AxisOperators::batchNormalization);
    }

    private static Lowering reduce(Node node, UnaryOperator<Term> reduction) {
        Optional<HostTensor> attribute = node.find("axes");
        boolean keeps = node.flag("keepdims", true);
        boolean noneIfEmpty = node.flag("noop_with_empty_axes", false);
        return Lowering.of(in -> {
            long[] axes = in.integers(attribute, 1).orElse(new long[0]);
            boolean all = axes.length == 0 && !noneIfEmpty;
            return reduce(in.get(0), all ? LongStream.range(0, in.get(0).rank()).toArray() : axes, keeps, reduction);
        });
    }

    private static Term reduce(Term x, long[] axes, boolean keeps, UnaryOperator<Term> reduction) {
        boolean[] reduced = Shapes.axes(axes, x.rank());
        Term turned = Moves.transpose(
                x,
                IntStream.range(0, x.rank())
                        .boxed()
                        .sorted(Comparator.comparing(axis -> reduced[axis]))
                        .mapToInt(Integer::intValue)
                        .toArray());
        long[] shape = IntStream.range(0, x.rank())
                .filter(axis -> keeps || !reduced[axis])
                .mapToLong(axis -> reduced[axis] ? 1 : x.shape[axis])
                .toArray();
        return Moves.reshape(reduction.apply(mergeFrom(turned, x.rank() - axes.length)), shape);
    }

    /** Makes one axis of all from a given one on. */
    private static Term mergeFrom(Term x, int axis) {
        return Moves.reshape(x, Shapes.splice(x.shape, axis, x.rank(), Shapes.length(x.shape, axis, x.rank())));
    }

    private static Lowering position(Node node, BiFunction<Term, Boolean, Term> finder) {
        long[] axes = {node.integer("axis", 0)};
        boolean keeps = node.flag("keepdims", true);
        boolean last = node.flag("select_last_index", false);
        return Lowering.of(in -> reduce(in.get(0), axes, keeps, rows -> finder.apply(rows, last)));
    }

    /** Before version 13, a row is all the axes from the given one on. */
    private static Lowering softmax(Node node, UnaryOperator<Term> function) {
        boolean merges = node.opset < 13;
        long given = node.integer("axis", merges ? 1 : -1);
        return Lowering.of(in -> {
            Term x = in.get(0);
            int axis = Shapes.axis(given, x.rank());
            return merges ? Moves.reshape(function.apply(mergeFrom(x, axis)), x.shape) : along(x, axis, function);
        });
    }

    private static Term along(Term x, int axis, UnaryOperator<Term> ofRows) {
        return Moves.moveAxis(ofRows.apply(Moves.moveAxis(x, axis, x.rank() - 1)), x.rank() - 1, axis);
    }

    private static Lowering lpNormalization(Node node) {
        long axis = node.integer("axis", -1);
        long order = node.integer("p", 2);
        if (order != 1 && order != 2) {
            node.refuse("p = " + order);
        }
        return Lowering.of(in -> Arithmetic.widened(
                in.get(0),
                x -> along(x, Shapes.axis(axis, x.rank()), rows -> Reductions.normalize(rows, "L" + order))));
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
            UnaryOperator<Term> turn = term -> reverse ? Moves.slice(term, 0, size - 1, size, -1) : term;
            Term sums = scan(turn.apply(Moves.moveAxis(x, axis, 0)));
            if (exclusive) {
                Term zeros = Moves.expand(like(x, 0), Shapes.with(sums.shape, 0, 1));
                sums = Moves.concat(List.of(zeros, Moves.slice(sums, 0, 0, size - 1, 1)), 0);
            }
            return Moves.moveAxis(turn.apply(sums), 0, axis);
        }));
    }

    /** Hillis and Steele's scan along the first axis: each element takes in the one 1, 2, 4 and so on before it. */
    private static Term scan(Term x) {
        Term sums = x;
        for (long distance = 1; distance < x.shape[0]; distance *= 2) {
            long rest = x.shape[0] - distance;
            Term later = add(Moves.slice(sums, 0, 0, rest, 1), Moves.slice(sums, 0, distance, rest, 1));
            sums = Moves.concat(List.of(Moves.slice(sums, 0, 0, distance, 1), later), 0);
        }
        return sums;
    }

    private static Lowering layerNormalization(Node node) {
        long given = node.integer("axis", -1);
        double epsilon = node.number("epsilon", 1e-5f);
        DataType stash = node.type("stash_type", FLOAT);
        return in -> {
            Term x = in.get(0);
            int axis = Shapes.axis(given, x.rank());
            DataType type = x.type.arithmetic();
            Term rows = mergeFrom(cast(x, type), axis);
            Term mean = Reductions.mean(rows);
            Term centred = sub(rows, mean);
            Term deviation = sqrt(add(Reductions.mean(mul(centred, centred)), like(rows, epsilon)));
            Term scaled = mul(Moves.reshape(div(centred, deviation), x.shape), cast(in.get(1), type));
            long[] reduced = x.shape.clone();
            Arrays.fill(reduced, axis, x.rank(), 1);
            return List.of(
                    Moves.expand(cast(in.has(2) ? add(scaled, cast(in.get(2), type)) : scaled, x.type), x.shape),
                    Moves.reshape(cast(mean, stash), reduced),
                    Moves.reshape(cast(div(like(rows, 1), deviation), stash), reduced));
        };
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
