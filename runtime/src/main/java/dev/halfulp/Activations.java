package dev.halfulp;

import dev.halfulp.internal.ir.Access;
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
        Expr total =
                Reductions.sum(x.sub(largest.broadcast(axis)).exp(), axis).log().add(largest.cast(DType.F64));
        return largest.abs()
                .lessThan(Double.POSITIVE_INFINITY)
                .where(total, largest.cast(DType.F64))
                .cast(value.dtype);
    }

    static Expr softmax(Expr value, Axis axis) {
        Expr x = widened(value);
        Expr powers = x.sub(x.max(axis).broadcast(axis)).exp();
        return narrowed(powers.div(powers.sum(axis).broadcast(axis)), value);
    }

    /** A vector is taken as a matrix of one row. */
    static Expr softmax(Expr vector) {
        Extent extent = Extent.of(vector);
        if (!extent.isVector()) {
            throw new IllegalArgumentException("the softmax of a matrix needs an axis");
        }
        Extent row = Extent.matrix(extent.device(), 1, extent.length());
        Expr x = widened(vector);
        Expr largest = new Operation(Operator.OF_KEY, new LineTotals(Goal.MAX, Axis.PER_ROW, row, List.of(x)));
        Expr powers = x.sub(new View(largest, Access.PER_ROW, null, 0, extent)).exp();
        Expr total = new LineTotals(Goal.SUM, Axis.PER_ROW, row, List.of(powers)).cast(x.dtype);
        return narrowed(powers.div(new View(total, Access.PER_ROW, null, 0, extent)), vector);
    }

    private static Expr widened(Expr value) {
        return value.dtype == null ? value : value.cast(Goal.widened(value.dtype));
    }

    private static Expr narrowed(Expr result, Expr argument) {
        return argument.dtype == DType.F16 ? result.cast(DType.F16) : result;
    }
}
