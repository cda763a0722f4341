package dev.halfulp;

import dev.halfulp.internal.ir.Type;

/**
 * Norms and variances, in f64.
 *
 * <p>The squares of f64 data can leave the range of f64 where the result does not. Such data is scaled by a power of two,
 * which changes no rounding.
 */
final class Moments {
    /** Brings the squares of the largest numbers into range, as its reciprocal does those of the smallest. */
    private static final double SHRINK = 0x1p-600;

    /** No sum that a variance is made of can overflow while the magnitudes add up to less. */
    private static final double LARGE = 0x1p480;

    private Moments() {}

    static double norm(Expr value) {
        Expr wide = value.cast(DType.F64);
        double squares = wide.dot(wide);
        boolean overflows = squares == Double.POSITIVE_INFINITY;
        if (value.node.type != Type.F64 || !(overflows || squares < leastSum(value.node.shape.length()))) {
            return Math.sqrt(squares);
        }
        double scale = overflows ? SHRINK : 1 / SHRINK;
        Expr scaled = wide.mul(scale);
        return Math.sqrt(scaled.dot(scaled)) / scale;
    }

    static Expr norm(Expr value, Axis axis) {
        Expr wide = value.cast(DType.F64);
        Expr squares = wide.dot(wide, axis);
        if (value.node.type != Type.F64) {
            return squares.sqrt();
        }
        Condition underflows = squares.lessThan(leastSum(value.node.shape.lineLength(axis.span)));
        Expr scale = squares.greaterThan(Double.MAX_VALUE).where(SHRINK, underflows.where(1 / SHRINK, 1));
        Expr scaled = wide.mul(scale.broadcast(axis));
        return scaled.dot(scaled, axis).sqrt().div(scale);
    }

    /** The least sum of some squares to which their underflow adds no more error than one rounding does. */
    private static double leastSum(long terms) {
        return Double.MIN_NORMAL * (double) terms;
    }

    static double variance(Expr value) {
        double variance = unscaledVariance(value);
        return Double.isFinite(variance) || value.node.type != Type.F64
                ? variance
                : unscaledVariance(value.mul(SHRINK)) / SHRINK / SHRINK;
    }

    static Expr variance(Expr value, Axis axis) {
        if (value.node.type != Type.F64) {
            return unscaledVariance(value, axis);
        }
        Expr scale = value.abs().sum(axis).greaterThan(LARGE).where(SHRINK, 1);
        return unscaledVariance(value.mul(scale.broadcast(axis)), axis)
                .div(scale)
                .div(scale);
    }

    /** Two passes. For f64 data a third takes out what the rounding of the mean has put in. */
    private static double unscaledVariance(Expr value) {
        Expr wide = value.cast(DType.F64);
        Expr deviations = wide.sub(wide.mean());
        double residue = value.node.type == Type.F64 ? deviations.mean() : 0;
        Expr centred = residue == 0 ? deviations : deviations.sub(residue);
        return Reductions.quotient(centred.dot(centred), value.node.shape.length());
    }

    private static Expr unscaledVariance(Expr value, Axis axis) {
        Expr wide = value.cast(DType.F64);
        Expr deviations = wide.sub(wide.mean(axis).broadcast(axis));
        Expr centred = value.node.type == Type.F64
                ? deviations.sub(deviations.mean(axis).broadcast(axis))
                : deviations;
        return Reductions.dot(centred, centred, axis).div((double) value.node.shape.lineLength(axis.span));
    }
}
