package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Block;
import dev.halfulp.internal.cpu.codegen.Operations;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.RegisterAllocator;
import dev.halfulp.internal.cpu.codegen.Shuffles;
import dev.halfulp.internal.cpu.codegen.Step.Instruction;
import dev.halfulp.internal.cpu.codegen.Transfers;
import dev.halfulp.internal.cpu.codegen.Value;

/** A block of x86's instructions. The bytes of each are its vector length. */
final class X86Block extends Block {
    /** What takes several instructions. */
    enum Sequence {
        LOAD_ROWS
    }

    private final X86Assembler assembler;
    private final X86Operations operations = new X86Operations(this);
    private final X86Shuffles shuffles = new X86Shuffles(this, operations);
    private final X86Transfers transfers = new X86Transfers(this);

    X86Block(Procedure procedure, X86Assembler assembler) {
        super(procedure);
        this.assembler = assembler;
    }

    @Override
    public Operations operations() {
        return operations;
    }

    @Override
    public Shuffles shuffles() {
        return shuffles;
    }

    @Override
    public Transfers transfers() {
        return transfers;
    }

    @Override
    protected RegisterAllocator newAllocator(int pinned) {
        return new X86Allocator(procedure, assembler, pinned);
    }

    Value apply(Opcode opcode, Value operand) {
        return apply(opcode, null, operand, NONE);
    }

    Value apply(Opcode opcode, Value first, Value second) {
        return apply(opcode, first, second, NONE);
    }

    Value apply(Opcode opcode, Value first, Value second, int immediate) {
        return add(new Instruction(
                Instruction.Kind.PLAIN, opcode, code.vectorBytes, first, second, null, null, immediate));
    }

    Value apply(Instruction.Kind kind, Opcode opcode, Value first, Value second, Value third) {
        return add(new Instruction(kind, opcode, code.vectorBytes, first, second, third, null, NONE));
    }

    /** With AVX2, fills each half of a register from a constant, at the offset that a lane of the same half of a vector has. */
    Value loadRows(Value offsets, Value constant, int lane) {
        var instruction = new Instruction(
                Instruction.Kind.PLAIN, Sequence.LOAD_ROWS, code.vectorBytes, offsets, constant, null, null, lane);
        return add(instruction, false);
    }

    private Value add(Instruction instruction) {
        Form.Kind target = ((Opcode) instruction.opcode).form.target;
        return add(instruction, target == Form.Kind.MASK || (target == Form.Kind.CONDITION && code.hasMasks));
    }
}
