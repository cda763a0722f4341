package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.x86.Opcode.*;

import dev.halfulp.internal.cpu.codegen.Operations;
import dev.halfulp.internal.cpu.codegen.Step.Instruction;
import dev.halfulp.internal.cpu.codegen.Value;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;

/** The instructions of each operation that works lane by lane, on one register. */
final class X86Operations implements Operations {
    /** The predicates of vcmpps and vpcmpd, and those of vcmpps that stand for them with the operands swapped. */
    private static final int EQUAL = 0;

    private static final int LESS = 1;
    private static final int AT_MOST = 2;
    static final int UNEQUAL = 4;
    private static final int AT_LEAST = 13;
    private static final int GREATER = 14;

    private final X86Block block;
    private final boolean masks;

    X86Operations(X86Block block) {
        this.block = block;
        this.masks = block.code.hasMasks;
    }

    @Override
    public Value apply(Op op, Type type, Value a, Value b) {
        if (type == Type.BOOL && masks) {
            return block.apply(op == Op.AND ? KANDW : op == Op.OR ? KORW : KXORW, a, b);
        }
        return switch (op) {
            case AND -> block.apply(VANDPS, a, b);
            case OR -> block.apply(VORPS, a, b);
            case XOR -> block.apply(VXORPS, a, b);
            default -> type.isFloat() ? onFloats(op, type, a, b) : onIntegers(op, type, a, b);
        };
    }

    private Value onFloats(Op op, Type type, Value a, Value b) {
        long sign = 1L << (8 * type.bytes() - 1);
        return switch (op) {
            case ADD -> block.apply(of(type, VADDPS, VADDPD), a, b);
            case SUB -> block.apply(of(type, VSUBPS, VSUBPD), a, b);
            case MUL -> block.apply(of(type, VMULPS, VMULPD), a, b);
            case DIV -> block.apply(of(type, VDIVPS, VDIVPD), a, b);
            case SQRT -> block.apply(of(type, VSQRTPS, VSQRTPD), a);
            case NEG -> block.apply(VXORPS, a, block.constant(type, sign));
            case ABS -> block.apply(VANDPS, a, block.constant(type, sign - 1));
            // The two orders differ only for zeros and NaNs, and the union of their bits is then -0 or a NaN.
            case MIN -> block.apply(VORPS, lesser(type, a, b), lesser(type, b, a));
            case MAX -> maximum(type, greater(type, a, b), greater(type, b, a));
            case EQUAL -> compare(type, a, b, EQUAL, EQUAL);
            case NOT_EQUAL -> compare(type, a, b, UNEQUAL, UNEQUAL);
            case LESS -> compare(type, a, b, LESS, GREATER);
            case LESS_OR_EQUAL -> compare(type, a, b, AT_MOST, AT_LEAST);
            default -> throw new IllegalArgumentException(op + " is not defined on " + type);
        };
    }

    @Override
    public Value lesser(Type type, Value a, Value b) {
        return block.apply(of(type, VMINPS, VMINPD), a, b);
    }

    @Override
    public Value greater(Type type, Value a, Value b) {
        return block.apply(of(type, VMAXPS, VMAXPD), a, b);
    }

    /** Where the two are equal this subtracts +0. Of two different zeros it makes -0 - -0, and a NaN stays one. */
    private Value maximum(Type type, Value one, Value other) {
        return onFloats(Op.SUB, type, block.apply(VORPS, one, other), block.apply(VXORPS, one, other));
    }

    /** Only the second operand can be read from memory. */
    private Value compare(Type type, Value a, Value b, int predicate, int swapped) {
        Opcode opcode = of(type, VCMPPS, VCMPPD);
        return a.home != null ? block.apply(opcode, b, a, swapped) : block.apply(opcode, a, b, predicate);
    }

    @Override
    public Value fma(Type type, Value a, Value b, Value c, boolean negatesProduct, boolean negatesAddend) {
        Opcode opcode = negatesProduct
                ? of(type, VFNMADD132PS, VFNMADD132PD)
                : negatesAddend ? of(type, VFMSUB132PS, VFMSUB132PD) : of(type, VFMADD132PS, VFMADD132PD);
        return block.apply(Instruction.Kind.FUSED, opcode, a, b, c);
    }

    private Value onIntegers(Op op, Type type, Value a, Value b) {
        boolean lacking = type == Type.I64 && !masks;
        return switch (op) {
            case ADD -> block.apply(of(type, VPADDD, VPADDQ), a, b);
            case SUB -> block.apply(of(type, VPSUBD, VPSUBQ), a, b);
            case MUL -> lacking ? longProduct(a, b) : block.apply(of(type, VPMULLD, VPMULLQ), a, b);
            case MIN ->
                lacking ? select(type, isLess(type, a, b), a, b) : block.apply(of(type, VPMINSD, VPMINSQ), a, b);
            case MAX ->
                lacking ? select(type, isLess(type, a, b), b, a) : block.apply(of(type, VPMAXSD, VPMAXSQ), a, b);
            case SHIFT_LEFT -> block.apply(of(type, VPSLLVD, VPSLLVQ), a, b);
            case SHIFT_RIGHT_UNSIGNED -> block.apply(of(type, VPSRLVD, VPSRLVQ), a, b);
            case SHIFT_RIGHT ->
                lacking
                        ? signExtended(
                                block.apply(VPSRLVQ, a, b),
                                block.apply(VPSRLVQ, block.constant(type, Long.MIN_VALUE), b))
                        : block.apply(of(type, VPSRAVD, VPSRAVQ), a, b);
            case EQUAL -> block.apply(of(type, VPCMPEQD, VPCMPEQQ), a, b);
            case LESS -> isLess(type, a, b);
            case NOT_EQUAL ->
                masks ? block.apply(of(type, VPCMPD, VPCMPQ), a, b, UNEQUAL) : not(onIntegers(Op.EQUAL, type, a, b));
            case LESS_OR_EQUAL ->
                masks ? block.apply(of(type, VPCMPD, VPCMPQ), a, b, AT_MOST) : not(isLess(type, b, a));
            default -> throw new IllegalArgumentException(op + " is not defined on " + type);
        };
    }

    @Override
    public Value shift(Op op, Type type, Value a, int count) {
        if (op != Op.SHIFT_RIGHT) {
            return block.apply(
                    op == Op.SHIFT_LEFT ? of(type, VPSLLD, VPSLLQ) : of(type, VPSRLD, VPSRLQ), null, a, count);
        } else if (type == Type.I32 || masks) {
            return block.apply(of(type, VPSRAD, VPSRAQ), null, a, count);
        }
        return count == Long.SIZE - 1
                ? isLess(type, a, block.constant(type, 0))
                : signExtended(block.apply(VPSRLQ, null, a, count), block.constant(type, Long.MIN_VALUE >>> count));
    }

    @Override
    public Value select(Type type, Value condition, Value ifTrue, Value ifFalse) {
        return block.apply(
                Instruction.Kind.PLAIN, masks ? of(type, VBLENDMPS, VBLENDMPD) : VBLENDVPS, ifFalse, ifTrue, condition);
    }

    private Value isLess(Type type, Value a, Value b) {
        return masks && b.home != null
                ? block.apply(of(type, VPCMPD, VPCMPQ), a, b, LESS)
                : block.apply(of(type, VPCMPGTD, VPCMPGTQ), b, a);
    }

    private Value not(Value condition) {
        return block.apply(VXORPS, condition, block.constant(Type.I32, -1));
    }

    private Value signExtended(Value shifted, Value signBit) {
        return block.apply(VPSUBQ, block.apply(VXORPS, shifted, signBit), signBit);
    }

    /** AVX2 multiplies only the low 32 bits of each lane. */
    private Value longProduct(Value a, Value b) {
        Value crossed = block.apply(
                VPADDQ,
                block.apply(VPMULUDQ, block.apply(VPSRLQ, null, a, Integer.SIZE), b),
                block.apply(VPMULUDQ, block.apply(VPSRLQ, null, b, Integer.SIZE), a));
        return block.apply(VPADDQ, block.apply(VPMULUDQ, a, b), block.apply(VPSLLQ, null, crossed, Integer.SIZE));
    }

    static Opcode of(Type type, Opcode for32Bits, Opcode for64Bits) {
        return type.bytes() == Long.BYTES ? for64Bits : for32Bits;
    }
}
