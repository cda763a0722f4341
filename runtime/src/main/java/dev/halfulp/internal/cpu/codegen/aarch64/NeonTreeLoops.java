package dev.halfulp.internal.cpu.codegen.aarch64;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.codegen.TreeLoops;
import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Type;

/** The NEON instructions for the steps of the decision-tree loops. */
final class NeonTreeLoops extends TreeLoops {
    /** A vector register that holds no total and no value. */
    private static final int LOADED = 31;

    private final ArmAssembler code;

    NeonTreeLoops(ArmAssembler code, TreeLoop loop) {
        super(code, loop);
        this.code = code;
    }

    @Override
    protected void loadValue(Type type, int target, Address source) {
        code.transfer(true, type.bytes(), target, source);
        if (type == Type.F32) {
            code.vector(NeonOpcode.FCVTL, Float.BYTES, target, target, Assembler.NONE);
        }
    }

    /** A comparison with a NaN counts as less. */
    @Override
    protected void descend(Register node, int value, Address cut) {
        code.transfer(true, Double.BYTES, LOADED, cut);
        code.compareDoubles(value, LOADED);
        code.loadAddress(node, new Address(node, 0).indexed(node, 1));
        code.incrementIfLess(node);
    }

    @Override
    protected void setBits(Address target, Register bits) {
        code.orByte(target, bits);
    }

    @Override
    protected void gate(int target, Address a, Address b, Address c) {
        int other = target + 1;
        code.loadVector(target, b);
        code.loadVector(other, c);
        code.vector(NeonOpcode.BIC, 1, target, target, other);
        code.loadVector(other, a);
        code.vector(NeonOpcode.ORR, 1, target, target, other);
    }

    /** Adds the weight that a byte selects to a total. The load clears the upper lanes, which so add only zeros. */
    @Override
    protected void addPicked(Type type, int total, Register weights, Address choice) {
        code.loadByte(procedure.temporary, choice);
        code.transfer(true, type.bytes(), LOADED, new Address(weights, 0).indexed(procedure.temporary, type.bytes()));
        code.addFloats(type, total, LOADED);
    }

    @Override
    protected void storeTotal(Type type, Address target, int total) {
        code.transfer(false, type.bytes(), total, target);
    }
}
