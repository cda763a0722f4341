package dev.halfulp;

import dev.halfulp.internal.engine.Engine;
import dev.halfulp.internal.engine.Evaluation;
import dev.halfulp.internal.engine.Goal;
import dev.halfulp.internal.engine.LineTotals;
import dev.halfulp.internal.engine.Operation;
import dev.halfulp.internal.engine.Operator;
import dev.halfulp.internal.engine.Shape;
import dev.halfulp.internal.engine.Storage;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The reductions of {@link Expr}, made of sums and of largest keys. */
final class Reductions {
    private Reductions() {}

    static double sum(Expr value) {
        return Double.longBitsToDouble(Evaluation.reduce(Goal.SUM, List.of(value.node), Shape.of(value.node)));
    }

    static double dot(Expr a, Expr b) {
        return Double.longBitsToDouble(Evaluation.reduce(Goal.SUM, List.of(a.node, b.node), Shape.of(a.mul(b).node)));
    }

    /** The sum of each line, in f64. Adding zero makes any zero positive. */
    static Expr sum(Expr value, Axis axis) {
        return new Computed(new LineTotals(Goal.SUM, axis.span, Shape.of(value.node), List.of(value.node))).add(0);
    }

    static Expr dot(Expr a, Expr b, Axis axis) {
        return new Computed(new LineTotals(Goal.SUM, axis.span, Shape.of(a.mul(b).node), List.of(a.node, b.node)))
                .add(0);
    }

    /** The differences that a squared distance is made of. Halves widen first. */
    static Expr difference(Expr a, Expr b) {
        Type type = Operation.common(a.node.type, b.node.type);
        return type == Type.F16 ? a.as(type).cast(DType.F32).sub(b.as(type).cast(DType.F32)) : a.sub(b);
    }

    static double extreme(Goal goal, Expr value) {
        long key = Evaluation.reduce(goal, List.of(value.node), Shape.of(value.node));
        return OrderKeys.value(value.node.type.arithmetic(), key, goal == Goal.MAX);
    }

    static Expr extreme(Goal goal, Expr value, Axis axis) {
        Expr ofKey = new Computed(LineTotals.extreme(goal, axis.span, Shape.of(value.node), value.node));
        return (goal == Goal.MAX ? ofKey : ofKey.neg()).as(value.node.type);
    }

    /** In each line, the least of the positions that hold its extreme. */
    static long[] positionsOfExtremes(Goal goal, Expr value, Axis axis) {
        return Shape.of(value.node).engine().batch(() -> firstExtremes(goal, value, axis));
    }

    private static long[] firstExtremes(Goal goal, Expr value, Axis axis) {
        Condition isExtreme = new Condition(
                Operator.SAME_RANK, value, extreme(goal, value, axis).broadcast(axis));
        Engine engine = value.node.shape.engine();
        double[] counted = LongStream.range(0, value.node.shape.lineLength(axis.span))
                .asDoubleStream()
                .toArray();
        try (Storage positions = Storage.copyOf(engine, Type.F64, MemorySegment.ofArray(counted));
                Storage first = Storage.empty(engine, Type.F64, value.node.shape.lines(axis.span))) {
            Axis across = axis == Axis.PER_ROW ? Axis.PER_COLUMN : Axis.PER_ROW;
            Expr least = isExtreme
                    .where(new Computed(positions).broadcast(across), Double.POSITIVE_INFINITY)
                    .min(axis);
            Evaluation.assign(List.of(first), List.of(least.node), first.shape);
            var found = new double[(int) first.length()];
            first.read(MemorySegment.ofArray(found));
            return Arrays.stream(found).mapToLong(position -> (long) position).toArray();
        }
    }

    /** The division of zero by zero gives another NaN than the canonical one on some processors. */
    static double quotient(double sum, long count) {
        return count == 0 ? Double.NaN : sum / (double) count;
    }
}
