package dev.halfulp.internal.formula;

import dev.halfulp.Expr;

/** The functions that make one number of many. */
public enum Reduction {
    SUM,
    MIN,
    MAX,
    ARGMAX;

    double ofAll(Expr terms) {
        return switch (this) {
            case SUM -> terms.sum();
            case MIN -> terms.min();
            case MAX -> terms.max();
            case ARGMAX -> (double) terms.argmax();
        };
    }

    boolean givesIndex() {
        return this == ARGMAX;
    }
}
