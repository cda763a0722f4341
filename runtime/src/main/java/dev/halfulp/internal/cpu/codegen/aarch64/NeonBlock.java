package dev.halfulp.internal.cpu.codegen.aarch64;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Block;
import dev.halfulp.internal.cpu.codegen.Operations;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.RegisterAllocator;
import dev.halfulp.internal.cpu.codegen.Shuffles;
import dev.halfulp.internal.cpu.codegen.Step.Instruction;
import dev.halfulp.internal.cpu.codegen.Transfers;
import dev.halfulp.internal.cpu.codegen.Value;
import dev.halfulp.internal.ir.Type;

/**
 * A block of NEON instructions. An instruction's {@code bytes} is the size of an element, or for a load or a store the
 * size of the whole access.
 */
final class NeonBlock extends Block implements Transfers {
    /** The memory accesses, which have no {@link NeonOpcode}. */
    enum Access {
        LOAD,
        STORE,
        BROADCAST,
        /**
         * Loads the table row that one lane selects. The first operand holds the indices and the second the table, and
         * {@code bytes} is the number of bits in a row's index.
         */
        ROW
    }

    private final ArmAssembler assembler;
    private final NeonOperations operations = new NeonOperations(this);
    private final NeonShuffles shuffles = new NeonShuffles(this);

    NeonBlock(Procedure procedure, ArmAssembler assembler) {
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
        return this;
    }

    @Override
    protected RegisterAllocator newAllocator(int pinned) {
        return new NeonAllocator(procedure, assembler, pinned);
    }

    Value apply(NeonOpcode opcode, int bytes, Value operand) {
        return apply(opcode, bytes, operand, null, NONE);
    }

    Value apply(NeonOpcode opcode, int bytes, Value first, Value second) {
        return apply(opcode, bytes, first, second, NONE);
    }

    Value apply(Enum<?> opcode, int bytes, Value first, Value second, int immediate) {
        return add(new Instruction(Instruction.Kind.PLAIN, opcode, bytes, first, second, null, null, immediate), false);
    }

    /** An instruction that reads its target too. */
    Value update(NeonOpcode opcode, int bytes, Value target, Value first, Value second) {
        return add(
                new Instruction(Instruction.Kind.OVERWRITING, opcode, bytes, first, second, target, null, NONE), false);
    }

    @Override
    public boolean takesMask(Type type) {
        return false;
    }

    @Override
    public Value load(Type type, Address source, Value mask) {
        return add(access(Access.LOAD, registerBytes(type), source, null), false);
    }

    @Override
    public void store(Type type, Address target, Value value, Value mask) {
        addStore(access(Access.STORE, registerBytes(type), target, value));
    }

    @Override
    public Value loadWidened(Address source) {
        return apply(NeonOpcode.FCVTL, Short.BYTES, load(Type.F16, source, null));
    }

    @Override
    public Value broadcast(Type type, Address source) {
        return add(access(Access.BROADCAST, type.bytes(), source, null), false);
    }

    @Override
    public void storeElement(Type type, Address target, Value value) {
        addStore(access(Access.STORE, type.bytes(), target, value));
    }

    private static Instruction access(Access access, int bytes, Address address, Value stored) {
        return new Instruction(Instruction.Kind.PLAIN, access, bytes, stored, null, null, address, NONE);
    }
}
