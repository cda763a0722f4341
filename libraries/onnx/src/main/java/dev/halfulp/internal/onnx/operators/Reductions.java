package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.onnx.operators.Arithmetic.cast;
import static dev.halfulp.internal.onnx.operators.Arithmetic.like;

import dev.halfulp.internal.engine.Goal;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.onnx.plan.Moves;
import dev.halfulp.internal.onnx.plan.Primitives;
import dev.halfulp.internal.onnx.plan.Term;
import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import dev.halfulp.internal.onnx.tensor.Shapes;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** Functions of the rows along a term's last axis. A reduction leaves that axis with a size of 1. */
final class Reductions {
    private Reductions() {}

    static Term sum(Term x) {
        return cast(wideSum(x), x.type);
    }

    /** In f64, or for integers in 64 bits. */
    static Term wideSum(Term x) {
        if (x.type.isInteger()) {
            return fold(cast(x, DataType.INT64), 0, Long::sum);
        }
        return x.columns() == 0 ? filled(x, DataType.F64, 0) : Primitives.reduce(Goal.SUM, x);
    }

    static Term mean(Term x) {
        Term sum = wideSum(x);
        return cast(Arithmetic.div(sum, like(sum, x.columns())), x.type);
    }

    static Term norm(Term x) {
        Term wide = cast(x, DataType.F64);
        return cast(Arithmetic.sqrt(wideSum(Arithmetic.mul(wide, wide))), x.type);
    }

    static Term max(Term x) {
        return extreme(x, Goal.MAX, Double.NEGATIVE_INFINITY);
    }

    static Term min(Term x) {
        return extreme(x, Goal.MIN, Double.POSITIVE_INFINITY);
    }

    private static Term extreme(Term x, Goal goal, double ofNothing) {
        if (x.columns() == 0) {
            return filled(x, x.type, x.type == DataType.BOOL ? Math.max(ofNothing, 0) : ofNothing);
        }
        return x.staysOnHost()
                ? fold(x, (long) ofNothing, goal == Goal.MAX ? Math::max : Math::min)
                : cast(Primitives.reduce(goal, x), x.type);
    }

    private static Term filled(Term x, DataType type, double value) {
        return Moves.expand(Term.scalar(type, value), Shapes.with(x.shape, x.rank() - 1, 1));
    }

    private static Term fold(Term x, long identity, LongBinaryOperator operator) {
        long[] shape = Shapes.with(x.shape, x.rank() - 1, 1);
        int columns = x.columns();
        return x.onHost(x.type, shape, tensor -> {
            long[] values = tensor.longs();
            var results = new long[x.rows()];
            Arrays.setAll(
                    results,
                    row -> Arrays.stream(values, row * columns, (row + 1) * columns)
                            .reduce(identity, operator));
            return HostTensor.ofLongs(x.type, shape, results);
        });
    }

    /** The first or last position of each row's largest element, or of a NaN if it has one. */
    static Term argMax(Term x, boolean last) {
        if (x.columns() == 0) {
            throw new IllegalArgumentException("an empty axis has no largest element");
        }
        DataType type = x.staysOnHost() ? DataType.INT64 : x.columns() <= 1 << 24 ? DataType.F32 : DataType.F64;
        Term positions = Term.known(HostTensor.vector(
                        DataType.INT64, LongStream.range(0, x.columns()).toArray())
                .cast(type));
        Term wins = Arithmetic.max(Arithmetic.equal(x, max(x)), Arithmetic.differs(x, x));
        Term candidates = Arithmetic.where(wins, positions, like(positions, last ? 0 : x.columns() - 1));
        return cast(last ? max(candidates) : min(candidates), DataType.INT64);
    }

    static Term softmax(Term logits) {
        return Arithmetic.widened(logits, x -> {
            Term powers = Arithmetic.call(MathFunction.EXP, Arithmetic.sub(x, max(x)));
            return Arithmetic.div(powers, sum(powers));
        });
    }

    static Term logSoftmax(Term logits) {
        return Arithmetic.widened(logits, x -> {
            Term shifted = Arithmetic.sub(x, max(x));
            return Arithmetic.sub(
                    shifted, Arithmetic.call(MathFunction.LOG, sum(Arithmetic.call(MathFunction.EXP, shifted))));
        });
    }
}
