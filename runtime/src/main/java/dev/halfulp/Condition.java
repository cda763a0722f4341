package dev.halfulp;

import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Operator;
import java.util.Objects;

/** A comparison of expressions, element by element. As in IEEE 754, NaN is unequal to everything and -0 equals +0. */
public final class Condition {
    private final Expr test;

    Condition(Operator operator, Expr a, Expr b) {
        test = operator == Operator.AND || operator == Operator.OR
                ? Computed.of(a.type != null ? a.type : b.type, terms -> Arithmetic.apply(operator, terms), a, b)
                : Computed.of(operator, a, b);
    }

    /** {@return where both hold} */
    public Condition and(Condition other) {
        return new Condition(Operator.AND, test, other.test);
    }

    /** {@return where either holds} */
    public Condition or(Condition other) {
        return new Condition(Operator.OR, test, other.test);
    }

    /** {@return where this does not hold} */
    public Condition not() {
        return where(1, 0).equalTo(0);
    }

    /** {@return the first where this holds, and the second elsewhere} */
    public Expr where(Expr ifTrue, Expr ifFalse) {
        DataType type = Computed.common(
                Objects.requireNonNull(ifTrue, "operand").type, Objects.requireNonNull(ifFalse, "operand").type);
        return Computed.of(
                type != null ? type : test.type,
                terms -> Arithmetic.where(terms[0], terms[1], terms[2]),
                test,
                ifTrue,
                ifFalse);
    }

    /** {@return the first where this holds, and the second elsewhere} */
    public Expr where(Expr ifTrue, double ifFalse) {
        return where(ifTrue, Expr.of(ifFalse));
    }

    /** {@return the first where this holds, and the second elsewhere} */
    public Expr where(double ifTrue, Expr ifFalse) {
        return where(Expr.of(ifTrue), ifFalse);
    }

    /** {@return the first where this holds, and the second elsewhere, in the type of what was compared} */
    public Expr where(double ifTrue, double ifFalse) {
        return where(Expr.of(ifTrue), Expr.of(ifFalse));
    }
}
