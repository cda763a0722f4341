package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import dev.halfulp.internal.math.StoredValues;
import java.util.ArrayList;
import java.util.List;

/** The elementwise operations, and the IR that each becomes. In a kernel, as in memory, a boolean is the i32 0 or 1. */
public enum Operator {
    ADD(Op.ADD),
    SUB(Op.SUB),
    MUL(Op.MUL),
    /** Of integers, it truncates, and gives any value for a divisor of 0. */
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
    /** Logical on booleans and bitwise on integers, like {@link #OR}. */
    AND(Op.AND),
    OR(Op.OR),
    SHIFT_RIGHT(Op.SHIFT_RIGHT),
    /** Of an i64 to the power of another. */
    POWER(null),
    WHERE(null),
    /** To any type but booleans. */
    CAST(null),
    /** From an f32 of magnitude below 2^22 to the nearest i32, with ties to even. */
    NEAREST(null),
    /** Keeps even the bits of a NaN. */
    COPY(null),
    /** The integer that has a float's place in the order of max, in which NaN comes last. */
    KEY(null),
    /** The integer that has a float's place in the reverse of the order of min, in which NaN comes last. */
    FALLING_KEY(null),
    /** The float that has a {@link #KEY}. */
    OF_KEY(null),
    /** A function of the math library. */
    FUNCTION(null);

    /** Adding this to an f32 leaves the nearest integer in its low bits. */
    private static final float ROUNDER = 0x1.8p23f;

    private static final Node TRUE = Node.constant(Type.I32, 1);
    private static final Node FALSE = Node.constant(Type.I32, 0);

    private final Op primitive;

    Operator(Op primitive) {
        this.primitive = primitive;
    }

    /** Whether it stands for something that a user has written, and so counts towards an expression's limits. */
    public boolean isWritten() {
        return this != COPY && this != KEY && this != FALLING_KEY;
    }

    boolean compares() {
        return this == EQUAL || this == NOT_EQUAL || this == LESS || this == AT_MOST;
    }

    /** The IR of an operation whose result has some type. */
    public static Node lower(Definition.Elementwise operation, DataType type, List<Node> operands) {
        if (operation.operator() == COPY) {
            return operands.getFirst();
        }
        var wide = new ArrayList<Node>();
        for (Node operand : operands) {
            wide.add(operand.type().isByte() ? operand.convert(Type.I32) : operand);
        }
        Node value = lowerWide(operation, type.isByte() ? DataType.INT32 : type, wide);
        if (type.isPadded()) {
            value = value.sub(type.least()).and(type.most() - type.least()).add(type.least());
        }
        return type.isByte() ? value.convert(type.storage()) : value;
    }

    /** That of an operation with no bytes among its operands or for its result. */
    private static Node lowerWide(Definition.Elementwise operation, DataType type, List<Node> operands) {
        Node first = operands.getFirst();
        Node last = operands.getLast();
        Operator operator = operation.operator();
        if (operator.compares()) {
            return first.apply(operator.primitive, last).select(TRUE, FALSE);
        } else if (type == DataType.BOOL && (operator == AND || operator == OR)) {
            return condition(first).apply(operator.primitive, condition(last)).select(TRUE, FALSE);
        } else if (operator == DIV && !type.isFloat()) {
            return IntegerArithmetic.quotient(first, last);
        }
        return switch (operator) {
            case FUNCTION -> operation.function().call(operands, operation.form());
            case POWER -> IntegerArithmetic.power(first, last);
            case WHERE -> condition(first).select(operands.get(1), last);
            case CAST -> cast(first, type.storage());
            case NEAREST -> first.add(ROUNDER).bits().sub(Float.floatToRawIntBits(ROUNDER));
            case KEY, FALLING_KEY -> OrderKeys.key(first.convert(first.type().arithmetic()), operator == KEY);
            case OF_KEY -> OrderKeys.value(first, type.storage());
            default ->
                first.apply(
                        operator.primitive, operands.subList(1, operands.size()).toArray(new Node[0]));
        };
    }

    /** A value as it is stored. Copies keep a NaN's bits, and functions give the canonical NaN already. */
    public static Node stored(Node value) {
        return value.type().isFloat() && value instanceof Node.Apply ? StoredValues.canonical(value) : value;
    }

    private static Node cast(Node value, Type target) {
        return isOutcome(value)
                ? condition(value).select(Node.constant(target, 1), Node.constant(target, 0))
                : IntegerArithmetic.convert(value, target);
    }

    private static Node condition(Node bool) {
        return isOutcome(bool) ? bool.operands().getFirst() : bool.differs(FALSE);
    }

    /** Whether a value is a condition that has been made 0 or 1. */
    private static boolean isOutcome(Node value) {
        return value instanceof Node.Apply apply
                && apply.op() == Op.SELECT
                && Graphs.same(apply.operands().get(1), TRUE)
                && Graphs.same(apply.operands().get(2), FALSE);
    }
}
