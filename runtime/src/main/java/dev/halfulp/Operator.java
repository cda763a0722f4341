package dev.halfulp;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.math.OrderKeys;
import java.util.List;

/** The operations of an {@link Expr}, and the IR that each becomes. */
enum Operator {
    ADD(Op.ADD),
    SUB(Op.SUB),
    MUL(Op.MUL),
    DIV(Op.DIV),
    FMA(Op.FMA),
    NEG(Op.NEG),
    ABS(Op.ABS),
    SQRT(Op.SQRT),
    MIN(Op.MIN),
    MAX(Op.MAX),
    EQUAL(Op.EQUAL),
    NOT_EQUAL(Op.NOT_EQUAL),
    LESS(Op.LESS),
    AT_MOST(Op.LESS_OR_EQUAL),
    AND(Op.AND),
    OR(Op.OR),
    WHERE(Op.SELECT),
    CAST(Op.CONVERT),
    /** Whether two values have one place in the order of min and max. */
    SAME_RANK(null),
    /** The value that has the key whose bits the operand holds. */
    OF_KEY(null),
    LOG(MathFunction.LOG, Accuracy.EXACT),
    FAST_LOG(MathFunction.LOG, Accuracy.FAST);

    private final Op primitive;
    private final MathFunction function;
    private final Accuracy accuracy;

    Operator(Op primitive) {
        this.primitive = primitive;
        this.function = null;
        this.accuracy = null;
    }

    Operator(MathFunction function, Accuracy accuracy) {
        this.primitive = null;
        this.function = function;
        this.accuracy = accuracy;
    }

    boolean takesCondition(int operand) {
        return this == AND || this == OR || (this == WHERE && operand == 0);
    }

    Node lower(Type type, List<Node> operands) {
        Node first = operands.getFirst();
        if (function != null) {
            return function.call(operands, accuracy);
        }
        return switch (this) {
            case CAST -> first.convert(type);
            case WHERE -> first.select(operands.get(1), operands.get(2));
            case SAME_RANK ->
                OrderKeys.key(Goal.widen(first), true).isEqual(OrderKeys.key(Goal.widen(operands.get(1)), true));
            case OF_KEY -> OrderKeys.value(first.bits(), type);
            default ->
                first.apply(primitive, operands.subList(1, operands.size()).toArray(new Node[0]));
        };
    }
}
