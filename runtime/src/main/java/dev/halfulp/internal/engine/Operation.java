package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;

/** An operator applied to expressions. A condition has the type of what it compares. */
public final class Operation extends Value {
    final Operator operator;
    final int detail;
    final Value[] operands;

    public Operation(Operator operator, Value... operands) {
        this(operator, typeOf(operator, operands), operands);
    }

    public Operation(MathFunction function, Form form, Value... operands) {
        this(Operator.FUNCTION, Operator.detail(function, form), typeOf(Operator.FUNCTION, operands), operands);
    }

    public Operation(Operator operator, Type type, Value... operands) {
        this(operator, 0, type, operands);
    }

    private Operation(Operator operator, int detail, Type type, Value[] operands) {
        super(type, shapeOf(operands));
        this.operator = operator;
        this.detail = detail;
        this.operands = operands;
    }

    /** A reduction of each row inside a row kernel. */
    @SuppressWarnings("EnumOrdinal")
    static Operation rowTotal(Goal goal, Type type, Value[] terms) {
        return new Operation(Operator.ROW_TOTAL, goal.ordinal(), type, terms);
    }

    Operation withOperands(Value[] others) {
        return new Operation(operator, detail, type, others);
    }

    private static Type typeOf(Operator operator, Value[] operands) {
        Type ofValues = null;
        Type ofConditions = null;
        for (int k = 0; k < operands.length; k++) {
            Type type = operands[k].type;
            if (!operator.takesCondition(k)) {
                ofValues = common(ofValues, type);
            } else if (ofConditions == null) {
                ofConditions = type;
            }
        }
        return ofValues != null ? ofValues : ofConditions;
    }

    /** The type of an operation on two others. That of numbers alone is null. */
    public static Type common(Type a, Type b) {
        if (a != null && b != null && a != b) {
            throw new IllegalArgumentException("types differ: " + a + " and " + b);
        }
        return a != null ? a : b;
    }

    private static Shape shapeOf(Value[] operands) {
        Shape shape = null;
        for (Value operand : operands) {
            shape = Shape.join(shape, operand.shape);
        }
        return shape;
    }
}
