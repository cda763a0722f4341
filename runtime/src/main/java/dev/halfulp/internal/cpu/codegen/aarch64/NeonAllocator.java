package dev.halfulp.internal.cpu.codegen.aarch64;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.RegisterAllocator;
import dev.halfulp.internal.cpu.codegen.Step.Instruction;
import dev.halfulp.internal.cpu.codegen.Value;
import dev.halfulp.internal.cpu.codegen.aarch64.NeonBlock.Access;

/**
 * Register allocation for NEON. All operands are in registers, and an instruction that accumulates or selects
 * overwrites one of them.
 */
final class NeonAllocator extends RegisterAllocator {
    private final ArmAssembler code;

    NeonAllocator(Procedure procedure, ArmAssembler code, int pinned) {
        super(procedure, pinned);
        this.code = code;
    }

    @Override
    protected void encode(Instruction step) {
        if (step.opcode instanceof Access access) {
            access(step, access);
        } else if (step.opcode == NeonOpcode.BSL) {
            select(step, step.third, step.first, step.second);
        } else if (step.kind == Instruction.Kind.OVERWRITING) {
            overwriting(step, (NeonOpcode) step.opcode, step.third, step.first, step.second);
        } else {
            int first = load(step.first);
            int second = load(step.second);
            vacate(step.first);
            vacate(step.second);
            code.vector((NeonOpcode) step.opcode, step.bytes, define(step.result), first, second, step.immediate);
        }
    }

    private void access(Instruction step, Access access) {
        int operand = load(step.first);
        vacate(step.first);
        switch (access) {
            case LOAD -> code.transfer(true, step.bytes, define(step.result), step.memory);
            case STORE -> code.transfer(false, step.bytes, operand, step.memory);
            case BROADCAST -> code.broadcast(step.bytes, define(step.result), step.memory);
            case ROW -> code.loadRow(define(step.result), step.second.inMemory(), step.bytes, operand, step.immediate);
        }
    }

    /**
     * Picks among bsl, bit and bif, which each overwrite another operand, the one whose operand is cheapest to lose.
     */
    private void select(Instruction step, Value condition, Value ifTrue, Value ifFalse) {
        int ofCondition = cost(condition, step);
        int ofTrue = cost(ifTrue, step);
        int ofFalse = cost(ifFalse, step);
        if (ofCondition <= Math.min(ofTrue, ofFalse)) {
            overwriting(step, NeonOpcode.BSL, condition, ifTrue, ifFalse);
        } else if (ofFalse <= ofTrue) {
            overwriting(step, NeonOpcode.BIT, ifFalse, ifTrue, condition);
        } else {
            overwriting(step, NeonOpcode.BIF, ifTrue, ifFalse, condition);
        }
    }

    private void overwriting(Instruction step, NeonOpcode opcode, Value overwritten, Value first, Value second) {
        int firstRegister = load(first);
        int secondRegister = load(second);
        code.vector(opcode, step.bytes, overwrite(overwritten, step), firstRegister, secondRegister, NONE);
    }

    /** Reloads a value that is in memory instead of copying its register, since a load leaves the vector units free. */
    @Override
    protected void copy(int register, Value vector) {
        if (vector.home != null) {
            reload(register, vector);
        } else {
            super.copy(register, vector);
        }
    }

    @Override
    protected void testAny(int first, int second) {
        code.testLowHalf(first);
    }
}
