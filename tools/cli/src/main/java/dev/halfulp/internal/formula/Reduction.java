package dev.halfulp.internal.formula;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.Expr;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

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
            case STD -> StandardDeviation.of(x);
            case NORM -> x.norm();
            case DOT -> x.dot(terms.getLast());
            case LOGSUMEXP -> x.logSumExp();
            case MIN -> x.min();
            case MAX -> x.max();
            case ARGMIN -> (double) x.argmin();
            case ARGMAX -> (double) x.argmax();
        };
    }

    /** Stores the result for each row or column. Indices need a buffer of doubles. */
    void along(Axis axis, List<Expr> terms, Buffer result) {
        Expr x = terms.getFirst();
        switch (this) {
            case SUM -> result.assign(x.sum(axis));
            case MEAN -> result.assign(x.mean(axis));
            case VAR -> result.assign(x.variance(axis));
            case STD -> result.assign(StandardDeviation.along(axis, x, result.dtype()));
            case NORM -> result.assign(x.norm(axis));
            case DOT -> result.assign(x.dot(terms.getLast(), axis));
            case LOGSUMEXP -> result.assign(x.logSumExp(axis));
            case MIN -> result.assign(x.min(axis));
            case MAX -> result.assign(x.max(axis));
            case ARGMIN, ARGMAX ->
                result.copyFrom(MemorySegment.ofArray(Arrays.stream(this == ARGMIN ? x.argmin(axis) : x.argmax(axis))
                        .asDoubleStream()
                        .toArray()));
        }
    }
}
