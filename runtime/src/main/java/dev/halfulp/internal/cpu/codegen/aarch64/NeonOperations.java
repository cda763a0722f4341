package dev.halfulp.internal.cpu.codegen.aarch64;

import static dev.halfulp.internal.cpu.codegen.aarch64.NeonOpcode.*;

import dev.halfulp.internal.cpu.codegen.Operations;
import dev.halfulp.internal.cpu.codegen.Value;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;

/** The instructions of each operation that works lane by lane. A condition has all bits of a true lane set. */
final class NeonOperations implements Operations {
    private final NeonBlock block;

    NeonOperations(NeonBlock block) {
        this.block = block;
    }

    @Override
    public Value apply(Op op, Type type, Value a, Value b) {
        return switch (op) {
            case AND -> block.apply(AND, 1, a, b);
            case OR -> block.apply(ORR, 1, a, b);
            case XOR -> block.apply(EOR, 1, a, b);
            case NOT_EQUAL -> block.apply(MVN, 1, apply(Op.EQUAL, type, a, b));
            default -> type.isFloat() ? onFloats(op, type, a, b) : onIntegers(op, type, a, b);
        };
    }

    private Value onFloats(Op op, Type type, Value a, Value b) {
        int bytes = type.bytes();
        return switch (op) {
            case ADD -> block.apply(FADD, bytes, a, b);
            case SUB -> block.apply(FSUB, bytes, a, b);
            case MUL -> block.apply(FMUL, bytes, a, b);
            case DIV -> block.apply(FDIV, bytes, a, b);
            case SQRT -> block.apply(FSQRT, bytes, a);
            case NEG -> block.apply(FNEG, bytes, a);
            case ABS -> block.apply(FABS, bytes, a);
            case MIN -> block.apply(FMIN, bytes, a, b);
            case MAX -> block.apply(FMAX, bytes, a, b);
            case EQUAL -> block.apply(FCMEQ, bytes, a, b);
            case LESS -> block.apply(FCMGT, bytes, b, a);
            case LESS_OR_EQUAL -> block.apply(FCMGE, bytes, b, a);
            default -> throw new IllegalArgumentException(op + " is not defined on " + type);
        };
    }

    private Value onIntegers(Op op, Type type, Value a, Value b) {
        int bytes = type.bytes();
        boolean wide = type == Type.I64;
        return switch (op) {
            case ADD -> block.apply(ADD, bytes, a, b);
            case SUB -> block.apply(SUB, bytes, a, b);
            case MUL -> wide ? longProduct(a, b) : block.apply(MUL, bytes, a, b);
            case MIN -> wide ? lesser(type, a, b) : block.apply(SMIN, bytes, a, b);
            case MAX -> wide ? greater(type, a, b) : block.apply(SMAX, bytes, a, b);
            case SHIFT_LEFT -> block.apply(USHL, bytes, a, b);
            // A negative count shifts right.
            case SHIFT_RIGHT -> block.apply(SSHL, bytes, a, block.apply(NEG, bytes, b));
            case SHIFT_RIGHT_UNSIGNED -> block.apply(USHL, bytes, a, block.apply(NEG, bytes, b));
            case EQUAL -> block.apply(CMEQ, bytes, a, b);
            case LESS -> block.apply(CMGT, bytes, b, a);
            case LESS_OR_EQUAL -> block.apply(CMGE, bytes, b, a);
            default -> throw new IllegalArgumentException(op + " is not defined on " + type);
        };
    }

    /** NEON multiplies only 32 bits: the product of the low halves, plus the two crossed products moved up. */
    private Value longProduct(Value a, Value b) {
        int half = Integer.BYTES;
        Value crossed = block.apply(UADDLP, half, block.apply(MUL, half, a, block.apply(REV64, half, b)));
        Value upper = shift(Op.SHIFT_LEFT, Type.I64, crossed, Integer.SIZE);
        return block.update(UMLAL, half, upper, block.apply(XTN, half, a), block.apply(XTN, half, b));
    }

    @Override
    public Value fma(Type type, Value a, Value b, Value c, boolean negatesProduct, boolean negatesAddend) {
        Value addend = negatesAddend ? block.apply(FNEG, type.bytes(), c) : c;
        return block.update(negatesProduct ? FMLS : FMLA, type.bytes(), addend, a, b);
    }

    @Override
    public Value shift(Op op, Type type, Value a, int count) {
        NeonOpcode opcode = op == Op.SHIFT_LEFT ? SHL : op == Op.SHIFT_RIGHT ? SSHR : USHR;
        return count == 0 ? a : block.apply(opcode, type.bytes(), a, null, count);
    }

    @Override
    public Value select(Type type, Value condition, Value ifTrue, Value ifFalse) {
        return block.update(BSL, 1, condition, ifTrue, ifFalse);
    }

    /** Folds the lanes into the low 8 bytes, which a general register can take. */
    @Override
    public Value testable(Value condition) {
        return block.apply(UMAXP, Integer.BYTES, condition, condition);
    }
}
