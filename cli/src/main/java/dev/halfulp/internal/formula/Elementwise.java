package dev.halfulp.internal.formula;

import dev.halfulp.Accuracy;
import dev.halfulp.Expr;
import java.util.List;

/** The operators and functions that work element by element, under NumPy's names. */
public enum Elementwise {
    ADD(2),
    SUBTRACT(2),
    MULTIPLY(2),
    DIVIDE(2),
    NEGATIVE(1),
    ABS(1),
    SQRT(1),
    FMA(3),
    MINIMUM(2),
    MAXIMUM(2),
    LOG(1);

    final int arity;

    Elementwise(int arity) {
        this.arity = arity;
    }

    Expr apply(List<Expr> arguments, Accuracy accuracy) {
        Expr a = arguments.getFirst();
        Expr last = arguments.getLast();
        return switch (this) {
            case ADD -> a.add(last);
            case SUBTRACT -> a.sub(last);
            case MULTIPLY -> a.mul(last);
            case DIVIDE -> a.div(last);
            case NEGATIVE -> a.neg();
            case ABS -> a.abs();
            case SQRT -> a.sqrt();
            case FMA -> a.fma(arguments.get(1), last);
            case MINIMUM -> a.min(last);
            case MAXIMUM -> a.max(last);
            case LOG -> a.log(accuracy);
        };
    }
}
