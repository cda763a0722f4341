package dev.halfulp;

import java.util.Objects;

/** An operator applied to expressions. */
final class Operation extends Expr {
    final Operator operator;
    final Expr[] operands;
    private final Buffer sample;

    Operation(Operator operator, Expr... operands) {
        this.operator = operator;
        this.operands = operands;
        Buffer first = null;
        for (Expr operand : operands) {
            Buffer other = Objects.requireNonNull(operand, "operand").sample();
            if (first == null) {
                first = other;
            } else if (other != null) {
                first.requireMatches(other);
            }
        }
        sample = first;
    }

    @Override
    Buffer sample() {
        return sample;
    }
}
