package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.RegisterAllocator;
import dev.halfulp.internal.cpu.codegen.Step.Instruction;
import dev.halfulp.internal.cpu.codegen.Value;

/** The operands of x86's instructions: the last source may be in memory, and a fused operation overwrites any one of its three. */
final class X86Allocator extends RegisterAllocator {
    private final X86Assembler code;

    X86Allocator(Procedure procedure, X86Assembler code, int pinned) {
        super(procedure, pinned);
        this.code = code;
    }

    @Override
    protected void encode(Instruction step) {
        if (step.opcode == X86Block.Sequence.LOAD_ROWS) {
            loadRows(step);
            return;
        }
        share(step.first);
        share(step.second);
        share(step.third);
        var opcode = (Opcode) step.opcode;
        if (step.kind == Instruction.Kind.PLAIN) {
            plain(step, opcode);
        } else if (step.kind == Instruction.Kind.FUSED) {
            fused(step, opcode);
        } else {
            overwriting(step, opcode, step.third, step.first, step.second);
        }
    }

    /** The offsets go through the frame, since loading one from there leaves the vector units free. */
    private void loadRows(Instruction step) {
        int half = step.bytes / 2;
        Address offset = moveToMemory(step.first).plus(step.immediate * Integer.BYTES);
        Address row = step.second.home.indexed(X86Abi.TEMPORARY, 1);
        int target = define(step.result);
        code.loadInt(X86Abi.TEMPORARY, offset);
        code.vector(Opcode.VMOVUPS, half, target, NONE, NONE, row, NONE, 0);
        code.loadInt(X86Abi.TEMPORARY, offset.plus(half));
        code.vector(Opcode.VINSERTF128, step.bytes, target, target, NONE, row, 1, 0);
    }

    /** Loads a constant that the next instruction reads too, since a processor makes only two vector loads in a cycle. */
    private void share(Value value) {
        if (isReadAgainAtOnce(value)) {
            load(value);
        }
    }

    private void plain(Instruction step, Opcode opcode) {
        Form form = opcode.form;
        boolean swap = form == Form.COMMUTATIVE && step.first.register < 0;
        Value first = swap ? step.second : step.first;
        Value second = swap ? step.first : step.second;
        int firstRegister = load(first);
        int condition = load(step.third);
        boolean readsMemory = !form.stores && form != Form.SHIFT && !opcode.isOnMasks();
        Address memory = second != null && second.register < 0 && readsMemory ? second.inMemory() : step.memory;
        int secondRegister = second == null || (second.register < 0 && readsMemory) ? NONE : load(second);
        vacate(first);
        vacate(second);
        vacate(step.third);
        int target = step.result == null ? NONE : define(step.result);
        int immediate = form == Form.BLEND ? condition : step.immediate;
        int mask = form == Form.BLEND || condition == NONE ? 0 : condition;
        code.vector(opcode, step.bytes, target, firstRegister, secondRegister, memory, immediate, mask);
    }

    /** Chooses the form that overwrites an operand that is not needed again, or else one that has to be loaded anyway. */
    private void fused(Instruction step, Opcode opcode) {
        Value x = step.first;
        Value y = step.second;
        Value addend = step.third;
        if (cost(y, step) < cost(x, step)) {
            x = step.second;
            y = step.first;
        }
        if (cost(addend, step) <= cost(x, step)) {
            boolean swap = x.register < 0;
            overwriting(step, opcode.inOrder(2), addend, swap ? y : x, swap ? x : y);
        } else if (y.register < 0) {
            overwriting(step, opcode.inOrder(0), x, addend, y);
        } else {
            overwriting(step, opcode.inOrder(1), x, y, addend);
        }
    }

    private void overwriting(Instruction step, Opcode opcode, Value overwritten, Value first, Value second) {
        int firstRegister = load(first);
        int secondRegister = second.register;
        int target = overwrite(overwritten, step);
        Address memory = secondRegister < 0 ? second.inMemory() : null;
        code.vector(opcode, step.bytes, target, firstRegister, secondRegister, memory, NONE, 0);
    }

    @Override
    protected void testAny(int first, int second) {
        code.vector(code.hasMasks ? Opcode.KORTESTW : Opcode.VTESTPS, first, NONE, second);
    }

    @Override
    protected void reload(int register, Value value) {
        code.vector(value.isMask ? Opcode.KMOVW : Opcode.VMOVUPS, register % MASKS, NONE, value.inMemory());
    }

    @Override
    protected void spill(int register, Value value) {
        Opcode store = value.isMask ? Opcode.KMOVW_STORE : Opcode.VMOVUPS_STORE;
        code.vector(store, code.vectorBytes, NONE, NONE, register % MASKS, value.inMemory(), NONE, 0);
    }
}
