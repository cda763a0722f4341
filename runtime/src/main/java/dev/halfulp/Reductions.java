package dev.halfulp;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The reductions of {@link Expr}, made of sums and of largest keys. */
final class Reductions {
    private Reductions() {}

    static double sum(Expr value) {
        return Double.longBitsToDouble(Evaluation.reduce(Goal.SUM, List.of(value), Extent.of(value)));
    }

    static double dot(Expr a, Expr b) {
        return Double.longBitsToDouble(Evaluation.reduce(Goal.SUM, List.of(a, b), Extent.of(a.mul(b))));
    }

    /** The sum of each line, in f64. Adding zero makes any zero positive. */
    static Expr sum(Expr value, Axis axis) {
        return new LineTotals(Goal.SUM, axis, Extent.of(value), List.of(value)).add(0);
    }

    static Expr dot(Expr a, Expr b, Axis axis) {
        return new LineTotals(Goal.SUM, axis, Extent.of(a.mul(b)), List.of(a, b)).add(0);
    }

    /** The differences that a squared distance is made of. Halves widen first. */
    static Expr difference(Expr a, Expr b) {
        DType dtype = Operation.common(a.dtype, b.dtype);
        return dtype == DType.F16
                ? a.cast(dtype).cast(DType.F32).sub(b.cast(dtype).cast(DType.F32))
                : a.sub(b);
    }

    static double extreme(Goal goal, Expr value) {
        long key = Evaluation.reduce(goal, List.of(value), Extent.of(value));
        return OrderKeys.value(Type.of(Goal.widened(value.dtype)), key, goal == Goal.MAX);
    }

    static Expr extreme(Goal goal, Expr value, Axis axis) {
        Expr ofKey = new Operation(Operator.OF_KEY, new LineTotals(goal, axis, Extent.of(value), List.of(value)));
        return (goal == Goal.MAX ? ofKey : ofKey.neg()).cast(value.dtype);
    }

    /** In each line, the least of the positions that hold its extreme. */
    static long[] positionsOfExtremes(Goal goal, Expr value, Axis axis) {
        Condition isExtreme = new Condition(
                Operator.SAME_RANK, value, extreme(goal, value, axis).broadcast(axis));
        Device device = value.extent.device();
        try (Buffer positions = device.upload(LongStream.range(0, value.extent.lineLength(axis))
                        .asDoubleStream()
                        .toArray());
                Buffer first = device.allocate(DType.F64, value.extent.lines(axis))) {
            Axis across = axis == Axis.PER_ROW ? Axis.PER_COLUMN : Axis.PER_ROW;
            first.assign(isExtreme
                    .where(positions.broadcast(across), Double.POSITIVE_INFINITY)
                    .min(axis));
            return Arrays.stream(first.toDoubleArray())
                    .mapToLong(position -> (long) position)
                    .toArray();
        }
    }

    /** Two passes in f64. For f64 data a third takes out what the rounding of the mean has put in. */
    static double variance(Expr value) {
        Expr wide = value.cast(DType.F64);
        Expr deviations = wide.sub(wide.mean());
        double residue = value.dtype == DType.F64 ? deviations.mean() : 0;
        Expr centred = residue == 0 ? deviations : deviations.sub(residue);
        return quotient(centred.dot(centred), value.extent.length());
    }

    static Expr variance(Expr value, Axis axis) {
        Expr wide = value.cast(DType.F64);
        Expr deviations = wide.sub(wide.mean(axis).broadcast(axis));
        Expr centred =
                value.dtype == DType.F64 ? deviations.sub(deviations.mean(axis).broadcast(axis)) : deviations;
        return dot(centred, centred, axis).div((double) value.extent.lineLength(axis));
    }

    /** The division of zero by zero gives another NaN than the canonical one on some processors. */
    static double quotient(double sum, long count) {
        return count == 0 ? Double.NaN : sum / (double) count;
    }
}
