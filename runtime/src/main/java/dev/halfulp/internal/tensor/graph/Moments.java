package dev.halfulp.internal.tensor.graph;

import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.div;
import static dev.halfulp.internal.tensor.graph.Arithmetic.less;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sqrt;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;

/**
 * Norms and variances along an axis. They are computed in f64, and round once to the type of their terms.
 *
 * <p>The squares of f64 data can leave the range of f64 where the result does not. Such data is scaled by a power of two,
 * which changes no rounding.
 */
public final class Moments {
    /** Brings the squares of the largest numbers into range, as its reciprocal does those of the smallest. */
    public static final double SHRINK = 0x1p-600;

    /** Magnitudes that add up to something between these have a variance that is in range, or zero. */
    public static final double LARGE = 0x1p480;

    public static final double SMALL = 0x1p-300;

    private Moments() {}

    /** The least sum of some squares to which their underflow adds no more error than one rounding does. */
    public static double leastSum(long terms) {
        return Double.MIN_NORMAL * (double) terms;
    }

    public static Term norm(Term x, int axis) {
        Term squares = sumOfSquares(cast(x, DataType.F64), axis);
        if (x.type != DataType.F64) {
            return cast(sqrt(squares), x.type);
        }
        Term scale = scale(squares, leastSum(x.shape[axis]), Double.MAX_VALUE);
        return div(sqrt(sumOfSquares(mul(x, scale), axis)), scale);
    }

    public static Term variance(Term x, int axis) {
        if (x.type != DataType.F64) {
            return cast(unscaledVariance(x, axis), x.type);
        }
        Term scale = scale(Reductions.sum(Arithmetic.abs(x), axis), 0, LARGE);
        return div(div(unscaledVariance(mul(x, scale), axis), scale), scale);
    }

    /** The root of the variance, which may be in range where the variance is not. */
    public static Term deviation(Term x, int axis) {
        if (x.type != DataType.F64) {
            return cast(sqrt(variance(cast(x, DataType.F64), axis)), x.type);
        }
        Term scale = scale(Reductions.sum(Arithmetic.abs(x), axis), SMALL, LARGE);
        return div(sqrt(variance(mul(x, scale), axis)), scale);
    }

    /** What to multiply each line by if a measure of it is outside a range. */
    private static Term scale(Term measure, double least, double most) {
        Term ofSmall = where(less(measure, like(measure, least)), like(measure, 1 / SHRINK), like(measure, 1));
        return where(less(like(measure, most), measure), like(measure, SHRINK), ofSmall);
    }

    /** Two passes. For f64 data a third takes out what the rounding of the mean has put in. */
    private static Term unscaledVariance(Term x, int axis) {
        Term wide = cast(x, DataType.F64);
        Term deviations = sub(wide, Reductions.mean(wide, axis));
        Term centred = x.type == DataType.F64 ? sub(deviations, Reductions.mean(deviations, axis)) : deviations;
        return div(sumOfSquares(centred, axis), like(wide, (double) x.shape[axis]));
    }

    private static Term sumOfSquares(Term x, int axis) {
        return Reductions.dot(x, x, axis);
    }
}
