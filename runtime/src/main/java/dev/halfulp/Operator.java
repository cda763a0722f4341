package dev.halfulp;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import java.util.List;

/** The operations of an {@link Expr}, and the IR that each becomes. */
enum Operator {
    ADD(Op.ADD, 2),
    SUB(Op.SUB, 2),
    MUL(Op.MUL, 2),
    DIV(Op.DIV, 2),
    FMA(Op.FMA, 3),
    NEG(Op.NEG, 1),
    ABS(Op.ABS, 1),
    SQRT(Op.SQRT, 1),
    MIN(Op.MIN, 2),
    MAX(Op.MAX, 2),
    LOG(MathFunction.LOG, Accuracy.EXACT),
    FAST_LOG(MathFunction.LOG, Accuracy.FAST);

    final int arity;
    private final Op primitive;
    private final MathFunction function;
    private final Accuracy accuracy;

    Operator(Op primitive, int arity) {
        this.arity = arity;
        this.primitive = primitive;
        this.function = null;
        this.accuracy = null;
    }

    Operator(MathFunction function, Accuracy accuracy) {
        this.arity = 1;
        this.primitive = null;
        this.function = function;
        this.accuracy = accuracy;
    }

    Node lower(Type type, List<Node> operands) {
        return primitive != null
                ? new Node.Apply(primitive, type, operands)
                : new Node.Call(function.routine(type, accuracy), operands);
    }
}
