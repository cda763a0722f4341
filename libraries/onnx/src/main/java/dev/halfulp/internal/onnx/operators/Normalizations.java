package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.div;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sqrt;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/** The normalisations of layers, instances and groups. */
final class Normalizations {
    /** Normalised values. The mean and the standard deviation have a size of 1 along the axes that were reduced. */
    record Normal(Term values, Term mean, Term deviation) {
        /**
         * Normalises over all axes from {@code axis} on. Without {@code centres}, it divides by the root mean square.
         */
        static Normal of(Term x, int axis, double epsilon, boolean centres) {
            Term rows = AxisOperators.mergeFrom(cast(x, x.type.arithmetic()), axis);
            Term mean = Reductions.mean(rows, axis);
            Term centred = centres ? sub(rows, mean) : rows;
            Term deviation = sqrt(add(Reductions.mean(mul(centred, centred), axis), like(rows, epsilon)));
            long[] reduced = x.shape.clone();
            Arrays.fill(reduced, axis, x.rank(), 1);
            return new Normal(
                    Moves.reshape(div(centred, deviation), x.shape),
                    Moves.reshape(mean, reduced),
                    Moves.reshape(deviation, reduced));
        }

        /** Applies the scale and the bias, which may be null. */
        Term scaled(Term scale, Term bias, DataType type) {
            Term scaled = mul(values, cast(scale, values.type));
            return Moves.expand(cast(bias == null ? scaled : add(scaled, cast(bias, values.type)), type), values.shape);
        }

        Term inverseDeviation(DataType type) {
            return cast(div(like(deviation, 1), deviation), type);
        }
    }

    private Normalizations() {}

    static void addTo(Operators table) {
        table.add("LayerNormalization", 2, 3, 3, node -> layer(node, true));
        table.add("RMSNormalization", 2, 2, node -> layer(node, false));
        table.addMicrosoft("SimplifiedLayerNormalization", 2, 2, 2, node -> layer(node, false));
        table.add("InstanceNormalization", 3, 3, node -> groups(node, x -> x.shape[1]));
        table.add("GroupNormalization", 3, 3, node -> {
            long count = node.integer("num_groups");
            node.ignore("stash_type");
            return groups(node, _ -> count);
        });
    }

    private static Lowering layer(Node node, boolean centres) {
        long axis = node.integer("axis", -1);
        double epsilon = node.number("epsilon", 1e-5f);
        DataType stash = node.type("stash_type", DataType.F32);
        return in -> {
            Term x = in.get(0);
            Normal normal = Normal.of(x, Shapes.axis(axis, x.rank()), epsilon, centres);
            Term result = normal.scaled(in.get(1), in.orNull(2), centres ? x.type : in.get(1).type);
            return centres
                    ? List.of(result, cast(normal.mean, stash), normal.inverseDeviation(stash))
                    : List.of(result, normal.inverseDeviation(stash));
        };
    }

    /** The scale and the bias have a value for each channel, or in older versions for each group. */
    private static Lowering groups(Node node, ToLongFunction<Term> counter) {
        double epsilon = node.number("epsilon", 1e-5f);
        return Lowering.of(in -> {
            Term x = in.get(0);
            long channels = x.shape[Shapes.axis(1, x.rank())];
            long count = counter.applyAsLong(x);
            if (count <= 0 || channels % count != 0) {
                throw new IllegalArgumentException(channels + " channels do not make " + count + " groups");
            }
            Term grouped = Moves.reshape(x, x.shape[0], count, channels / count, Shapes.length(x.shape, 2, x.rank()));
            UnaryOperator<Term> spread =
                    each -> Moves.reshape(each, count, each.length == count ? 1 : channels / count, 1);
            Normal normal = Normal.of(grouped, 2, epsilon, true);
            return Moves.reshape(normal.scaled(spread.apply(in.get(1)), spread.apply(in.get(2)), x.type), x.shape);
        });
    }
}
