package dev.halfulp;

import dev.halfulp.internal.math.MathFunction;
import java.util.Objects;

/** An operator applied to expressions. A condition has the type of what it compares. */
final class Operation extends Expr {
    final Operator operator;
    final int detail;
    final Expr[] operands;

    Operation(Operator operator, Expr... operands) {
        this(operator, typeOf(operator, operands), operands);
    }

    Operation(MathFunction function, Accuracy accuracy, Expr... operands) {
        this(Operator.FUNCTION, Operator.detail(function, accuracy), typeOf(Operator.FUNCTION, operands), operands);
    }

    Operation(Operator operator, DType dtype, Expr... operands) {
        this(operator, 0, dtype, operands);
    }

    private Operation(Operator operator, int detail, DType dtype, Expr[] operands) {
        super(dtype, extentOf(operands));
        this.operator = operator;
        this.detail = detail;
        this.operands = operands;
    }

    private static DType typeOf(Operator operator, Expr[] operands) {
        DType ofValues = null;
        DType ofConditions = null;
        for (int k = 0; k < operands.length; k++) {
            DType type = Objects.requireNonNull(operands[k], "operand").dtype;
            if (!operator.takesCondition(k)) {
                ofValues = common(ofValues, type);
            } else if (ofConditions == null) {
                ofConditions = type;
            }
        }
        return ofValues != null ? ofValues : ofConditions;
    }

    /** The type of an operation on two others. That of numbers alone is null. */
    static DType common(DType a, DType b) {
        if (a != null && b != null && a != b) {
            throw new IllegalArgumentException("types differ: " + a + " and " + b);
        }
        return a != null ? a : b;
    }

    private static Extent extentOf(Expr[] operands) {
        Extent extent = null;
        for (Expr operand : operands) {
            extent = Extent.join(extent, operand.extent);
        }
        return extent;
    }
}
