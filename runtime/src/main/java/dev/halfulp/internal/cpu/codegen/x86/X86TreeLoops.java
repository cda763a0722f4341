package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.codegen.TreeLoops;
import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Type;

/** The steps of the trees' loops. Weights are loaded one by one, since a gather is no faster. */
final class X86TreeLoops extends TreeLoops {
    private static final int SCALAR_BYTES = 16;

    private final X86Assembler code;

    X86TreeLoops(X86Assembler code, TreeLoop loop) {
        super(code, loop);
        this.code = code;
    }

    /** A scalar conversion keeps the other lanes of a register, so it is given one that no loop waits for. */
    @Override
    protected void loadValue(Type type, int target, Address source) {
        if (type == Type.F64) {
            code.broadcast(type, target, source);
        } else {
            code.vector(Opcode.VCVTSS2SD, SCALAR_BYTES, target, TreeLoop.MARKED_AT_ONCE, NONE, source, NONE, 0);
        }
    }

    /** The comparison sets the carry if the value is less, or is NaN. */
    @Override
    protected void descend(Register node, int value, Address cut) {
        code.vector(Opcode.VUCOMISD, SCALAR_BYTES, value, NONE, NONE, cut, NONE, 0);
        code.addWithCarry(node, node);
    }

    @Override
    protected void setBits(Address target, Register bits) {
        code.orByte(target, bits);
    }

    @Override
    protected void gate(int target, Address a, Address b, Address c) {
        code.loadVector(target, c);
        code.vector(Opcode.VANDNPS, target, target, b);
        code.vector(Opcode.VORPS, target, target, a);
    }

    @Override
    protected void addPicked(Type type, int total, Register weights, Address choice) {
        code.loadByte(procedure.temporary, choice);
        Address weight = new Address(weights, 0).indexed(procedure.temporary, type.bytes());
        code.vector(
                type == Type.F32 ? Opcode.VADDSS : Opcode.VADDSD, SCALAR_BYTES, total, total, NONE, weight, NONE, 0);
    }

    @Override
    protected void storeTotal(Type type, Address target, int total) {
        code.vector(
                type == Type.F32 ? Opcode.VMOVSS_STORE : Opcode.VMOVSD_STORE,
                SCALAR_BYTES,
                NONE,
                NONE,
                total,
                target,
                NONE,
                0);
    }
}
