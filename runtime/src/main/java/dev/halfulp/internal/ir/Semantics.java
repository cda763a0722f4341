package dev.halfulp.internal.ir;

/** What each {@link Op} means, on raw bits. */
public final class Semantics {
    private Semantics() {}

    static long apply(Node.Apply node, long a, long b, long c) {
        Type type = node.type();
        Type operand = node.operands().getLast().type();
        return switch (node.op()) {
            case SELECT -> a != 0 ? b : c;
            case BITCAST -> type.truncate(a);
            case CONVERT -> type.isFloat() ? type.encode(operand.decode(a)) : type.truncate(signed(operand, a));
            default ->
                operand.isFloat()
                        ? onFloats(node.op(), operand, operand.decode(a), operand.decode(b), operand.decode(c))
                        : type.truncate(onIntegers(node.op(), operand, signed(operand, a), signed(operand, b)));
        };
    }

    public static long signed(Type type, long bits) {
        return type == Type.I32 ? (int) bits : type == Type.I8 ? (byte) bits : bits;
    }

    /**
     * Computes in double, which has over twice the bits of a float, so rounding twice changes no result but an f32
     * fma's.
     */
    private static long onFloats(Op op, Type type, double a, double b, double c) {
        return switch (op) {
            case ADD -> type.encode(a + b);
            case SUB -> type.encode(a - b);
            case MUL -> type.encode(a * b);
            case DIV -> type.encode(a / b);
            case FMA -> type.encode(type == Type.F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c));
            case SQRT -> type.encode(Math.sqrt(a));
            case NEG -> type.encode(-a);
            case ABS -> type.encode(Math.abs(a));
            case MIN -> type.encode(Math.min(a, b));
            case MAX -> type.encode(Math.max(a, b));
            case EQUAL -> truth(a == b);
            case NOT_EQUAL -> truth(a != b);
            case LESS -> truth(a < b);
            case LESS_OR_EQUAL -> truth(a <= b);
            default -> throw new IllegalArgumentException(op + " is not defined on " + type);
        };
    }

    private static long onIntegers(Op op, Type type, long a, long b) {
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SHIFT_LEFT -> a << b;
            case SHIFT_RIGHT -> a >> b;
            case SHIFT_RIGHT_UNSIGNED -> type.truncate(a) >>> b;
            case EQUAL -> truth(a == b);
            case NOT_EQUAL -> truth(a != b);
            case LESS -> truth(a < b);
            case LESS_OR_EQUAL -> truth(a <= b);
            default -> throw new IllegalArgumentException(op + " is not defined on " + type);
        };
    }

    private static long truth(boolean condition) {
        return condition ? 1 : 0;
    }
}
