package dev.halfulp.internal.formula;

import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moments;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.Locale;

/** The functions that make one number of many, under NumPy's names. */
public enum Reduction {
    SUM,
    MEAN,
    VAR,
    STD,
    NORM,
    DOT,
    LOGSUMEXP,
    MIN,
    MAX,
    ARGMIN,
    ARGMAX;

    int arity() {
        return this == DOT ? 2 : 1;
    }

    boolean givesIndex() {
        return this == ARGMIN || this == ARGMAX;
    }

    double ofAll(List<Expr> terms) {
        Expr x = terms.getFirst();
        return switch (this) {
            case SUM -> x.sum();
            case MEAN -> x.mean();
            case VAR -> x.variance();
            case STD -> deviation(x);
            case NORM -> x.norm();
            case DOT -> x.dot(terms.getLast());
            case LOGSUMEXP -> x.logSumExp();
            case MIN -> x.min();
            case MAX -> x.max();
            case ARGMIN -> (double) x.argmin();
            case ARGMAX -> (double) x.argmax();
        };
    }

    /** The root of the variance. It scales very large and very small data as {@link Moments} does. */
    private static double deviation(Expr x) {
        double variance = x.variance();
        if (variance >= Moments.SMALL * Moments.SMALL && variance < Double.POSITIVE_INFINITY) {
            return Math.sqrt(variance);
        }
        Expr wide = x.cast(DType.F64);
        double magnitudes = wide.abs().sum();
        double scale =
                magnitudes > Moments.LARGE ? Moments.SHRINK : magnitudes < Moments.SMALL ? 1 / Moments.SHRINK : 1;
        return Math.sqrt(scale == 1 ? variance : wide.mul(scale).variance()) / scale;
    }

    /** The result for each line along an axis of terms of one shape. Indices are f64. */
    Term along(int axis, List<Term> terms) {
        Term x = terms.getFirst();
        if (x.shape[axis] == 0 && (this == LOGSUMEXP || this == MIN || this == MAX || givesIndex())) {
            throw new IllegalArgumentException(name().toLowerCase(Locale.ROOT) + " of no elements is undefined");
        }
        return switch (this) {
            case SUM -> Reductions.sum(x, axis);
            case MEAN -> Reductions.mean(x, axis);
            case VAR -> Moments.variance(x, axis);
            case STD -> Moments.deviation(x, axis);
            case NORM -> Moments.norm(x, axis);
            case DOT -> Arithmetic.cast(Reductions.dot(x, terms.getLast(), axis), x.type);
            case LOGSUMEXP -> Activations.logSumExp(x, axis, DataType.F64);
            case MIN -> Reductions.min(x, axis);
            case MAX -> Reductions.max(x, axis);
            case ARGMIN, ARGMAX -> Arithmetic.cast(Reductions.positionOfExtreme(x, axis, this == ARGMAX), DataType.F64);
        };
    }
}
