package dev.halfulp.internal.formula;

import dev.halfulp.Axis;
import dev.halfulp.DType;
import dev.halfulp.Expr;

/**
 * The root of the variance. A variance can leave the range of f64 where its root does not, so very large and very small data
 * is scaled by a power of two, which changes no rounding.
 */
final class StandardDeviation {
    private static final double SHRINK = 0x1p-600;

    /** Magnitudes that add up to something between these have a variance that is in range, or zero. */
    private static final double LARGE = 0x1p480;

    private static final double SMALL = 0x1p-300;

    private StandardDeviation() {}

    static double of(Expr x) {
        double variance = x.variance();
        if (variance >= SMALL * SMALL && variance < Double.POSITIVE_INFINITY) {
            return Math.sqrt(variance);
        }
        Expr wide = x.cast(DType.F64);
        double magnitudes = wide.abs().sum();
        double scale = magnitudes > LARGE ? SHRINK : magnitudes < SMALL ? 1 / SHRINK : 1;
        return Math.sqrt(scale == 1 ? variance : wide.mul(scale).variance()) / scale;
    }

    /** That of each row or column of a matrix of some type. */
    static Expr along(Axis axis, Expr x, DType dtype) {
        if (dtype != DType.F64) {
            return x.cast(DType.F64).variance(axis).sqrt().cast(dtype);
        }
        Expr magnitudes = x.abs().sum(axis);
        Expr scale = magnitudes
                .greaterThan(LARGE)
                .where(SHRINK, magnitudes.lessThan(SMALL).where(1 / SHRINK, 1));
        return x.mul(scale.broadcast(axis)).variance(axis).sqrt().div(scale);
    }
}
