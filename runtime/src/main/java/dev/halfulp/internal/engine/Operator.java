package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.math.OrderKeys;
import java.util.List;

/** The operations of an {@link Value}, and the IR that each becomes. */
public enum Operator {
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
    /** The value that has a key. */
    OF_KEY(null),
    /** The total of a row, by the {@link Goal} that {@link Operation#detail} names. Only {@link RowFusion} makes these. */
    ROW_TOTAL(null),
    /** A function of the math library, which {@link Operation#detail} names. */
    FUNCTION(null);

    private final Op primitive;

    Operator(Op primitive) {
        this.primitive = primitive;
    }

    @SuppressWarnings("EnumOrdinal")
    static int detail(MathFunction function, Form form) {
        return 2 * function.ordinal() + form.ordinal();
    }

    boolean takesCondition(int operand) {
        return this == AND || this == OR || (this == WHERE && operand == 0);
    }

    @SuppressWarnings("EnumOrdinal")
    Node lower(int detail, Type type, List<Node> operands) {
        Node first = operands.getFirst();

        return switch (this) {
            case FUNCTION -> MathFunction.values()[detail / 2].call(operands, Form.values()[detail % 2]);
            case CAST -> first.convert(type);
            case WHERE -> first.select(operands.get(1), operands.get(2));
            case SAME_RANK ->
                OrderKeys.key(Goal.widen(first), true).isEqual(OrderKeys.key(Goal.widen(operands.get(1)), true));
            case OF_KEY -> OrderKeys.value(first, type);
            default ->
                first.apply(primitive, operands.subList(1, operands.size()).toArray(new Node[0]));
        };
    }
}
