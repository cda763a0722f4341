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
import java.util.List;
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

    /** In f64, or for integers in 64 bits. */
    static Term sumOfSquares(Term x) {
        Term wide = cast(x, x.type.isInteger() ? DataType.INT64 : DataType.F64);
        return wideSum(Arithmetic.mul(wide, wide));
    }

    static Term norm(Term x) {
        return cast(Arithmetic.sqrt(sumOfSquares(cast(x, DataType.F64))), x.type);
    }

    /** Divides by the norm L1, L2 or MAX. A row of zeros stays as it is. */
    static Term normalize(Term x, String kind) {
        Term norm = switch (kind) {
            case "L1" -> sum(Arithmetic.abs(x));
            case "L2" -> norm(x);
            default -> max(Arithmetic.abs(x));
        };
        return Arithmetic.div(x, Arithmetic.where(Arithmetic.equal(norm, like(x, 0)), like(x, 1), norm));
    }

    /** In rounds, the first half of a row is multiplied by the second. An odd element at the end waits. */
    static Term product(Term factors) {
        return factors.columns() == 0
                ? filled(factors, factors.type, 1)
                : Arithmetic.widened(factors, x -> {
                    int axis = x.rank() - 1;
                    Term rest = x;
                    while (rest.columns() > 1) {
                        int half = rest.columns() / 2;
                        Term paired = Arithmetic.mul(
                                Moves.slice(rest, axis, 0, half, 1), Moves.slice(rest, axis, half, half, 1));
                        rest = Moves.concat(
                                List.of(paired, Moves.slice(rest, axis, 2L * half, rest.columns() % 2, 1)), axis);
                    }
                    return rest;
                });
    }

    static Term logSumExp(Term logits) {
        Term x = cast(logits, logits.type.isInteger() ? DataType.F64 : logits.type.arithmetic());
        Term largest = max(x);
        Term isFinite = Arithmetic.less(Arithmetic.abs(largest), like(x, Double.POSITIVE_INFINITY));
        Term shift = Arithmetic.where(isFinite, largest, like(x, 0));
        Term sum = sum(Arithmetic.call(MathFunction.EXP, Arithmetic.sub(x, shift)));
        return cast(Arithmetic.add(Arithmetic.call(MathFunction.LOG, sum), shift), logits.type);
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

    static Term argMax(Term x, boolean last) {
        return position(x, max(x), last);
    }

    static Term argMin(Term x, boolean last) {
        return position(x, min(x), last);
    }

    /** The first or last position of each row's extreme, or of a NaN if it has one. */
    private static Term position(Term x, Term extremes, boolean last) {
        if (x.columns() == 0) {
            throw new IllegalArgumentException("an empty axis has no largest or smallest element");
        }
        DataType type = x.staysOnHost() ? DataType.INT64 : x.columns() <= 1 << 24 ? DataType.F32 : DataType.F64;
        Term positions = Term.known(HostTensor.vector(
                        DataType.INT64, LongStream.range(0, x.columns()).toArray())
                .cast(type));
        Term wins = Arithmetic.max(Arithmetic.equal(x, extremes), Arithmetic.differs(x, x));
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
