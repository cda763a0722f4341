package dev.halfulp;

import dev.halfulp.internal.engine.Goal;
import dev.halfulp.internal.engine.LineTotals;
import dev.halfulp.internal.engine.Shape;
import dev.halfulp.internal.engine.Value;
import dev.halfulp.internal.engine.View;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel.Span;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/** The functions of neural networks that are made of others. Halves are computed in f32, and rounded once at the end. */
final class Activations {
    /** Below this the result of gelu is zero in every type. */
    private static final double GELU_FLOOR = -40;

    private Activations() {}

    static Expr gelu(Expr value) {
        Expr x = widened(value).max(GELU_FLOOR);
        return narrowed(x.mul(0.5).mul(x.mul(Math.sqrt(0.5)).erf().add(1)), value);
    }

    static double logSumExp(Expr value) {
        double largest = value.max();
        // StrictMath gives the same bits on every JVM.
        return Double.isFinite(largest)
                ? largest + StrictMath.log(widened(value).sub(largest).exp().sum())
                : largest;
    }

    static Expr logSumExp(Expr value, Axis axis) {
        Expr x = widened(value);
        Expr largest = x.max(axis);
        // The bits of the result for floats and halves are promised, and rest on this form of the logarithm.
        Accuracy accuracy = x.node.type == Type.F64 ? Accuracy.EXACT : Accuracy.FAST;
        Expr total = Reductions.sum(x.sub(largest.broadcast(axis)).exp(), axis)
                .log(accuracy)
                .add(largest.cast(DType.F64));
        return largest.abs()
                .lessThan(Double.POSITIVE_INFINITY)
                .where(total, largest.cast(DType.F64))
                .as(value.node.type);
    }

    static Expr softmax(Expr value, Axis axis) {
        Expr x = widened(value);
        Expr powers = x.sub(x.max(axis).broadcast(axis)).exp();
        return narrowed(powers.div(powers.sum(axis).broadcast(axis)), value);
    }

    /** A vector is taken as a matrix of one row. */
    static Expr softmax(Expr vector) {
        Shape shape = Shape.of(vector.node);
        if (!shape.isVector()) {
            throw new IllegalArgumentException("the softmax of a matrix needs an axis");
        }
        Shape row = Shape.matrix(shape.engine(), 1, shape.length());
        Expr x = widened(vector);
        Value largest = LineTotals.extreme(Goal.MAX, Span.ROW, row, x.node);
        Expr powers = x.sub(new Computed(new View(largest, Access.PER_ROW, null, 0, shape)))
                .exp();
        Expr total = new Computed(new LineTotals(Goal.SUM, Span.ROW, row, List.of(powers.node))).as(x.node.type);
        return narrowed(powers.div(new Computed(new View(total.node, Access.PER_ROW, null, 0, shape))), vector);
    }

    private static Expr widened(Expr value) {
        return value.node.type == null ? value : value.as(value.node.type.arithmetic());
    }

    private static Expr narrowed(Expr result, Expr argument) {
        return argument.node.type == Type.F16 ? result.cast(DType.F16) : result;
    }
}
