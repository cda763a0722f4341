package dev.halfulp;

import dev.halfulp.internal.engine.Operation;
import dev.halfulp.internal.engine.Operator;
import dev.halfulp.internal.engine.Value;
import dev.halfulp.internal.math.MathFunction;
import java.util.Objects;

/** An expression that is not a buffer or a view of one. */
final class Computed extends Expr {
    Computed(Value node) {
        super(node);
    }

    Computed(Operator operator, Expr... operands) {
        this(new Operation(operator, nodes(operands)));
    }

    Computed(MathFunction function, Accuracy accuracy, Expr... operands) {
        this(new Operation(function, accuracy.form, nodes(operands)));
    }

    private static Value[] nodes(Expr[] operands) {
        var nodes = new Value[operands.length];
        for (int k = 0; k < nodes.length; k++) {
            nodes[k] = Objects.requireNonNull(operands[k], "operand").node;
        }
        return nodes;
    }
}
