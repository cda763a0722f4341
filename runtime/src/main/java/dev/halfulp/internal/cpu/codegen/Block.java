package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Step.Instruction;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Vector instructions on virtual registers, in a straight line but for rare paths. No value is computed twice. */
public abstract class Block {
    public final Procedure procedure;
    public final Assembler code;
    private final Map<Instruction, Value> computed = new HashMap<>();
    private final IdentityHashMap<Address, Value> resident = new IdentityHashMap<>();
    private List<Step> steps = new ArrayList<>();

    protected Block(Procedure procedure) {
        this.procedure = procedure;
        this.code = procedure.code;
    }

    public abstract Operations operations();

    public abstract Shuffles shuffles();

    public abstract Transfers transfers();

    protected abstract RegisterAllocator newAllocator(int pinned);

    /** Assembles the block, leaving some of the highest vector registers to pinned values. */
    void assemble(int pinned) {
        newAllocator(pinned).assemble(steps);
    }

    /** The vector at an address that does not change while the block runs. */
    public Value at(Address home) {
        Value value = resident.get(home);
        if (value == null) {
            value = new Value(false, home);
            resident.put(home, value);
        }
        return value;
    }

    /** A vector with one pattern of bits in every lane. */
    public Value constant(Type type, long bits) {
        return at(procedure.constants.repeated(bits, type.bytes()));
    }

    /** The bytes of memory that hold a register's lanes of a type. */
    public int registerBytes(Type type) {
        return Math.min(code.lanes() * type.bytes(), code.vectorBytes);
    }

    /** Stores a whole register. */
    void store(Address target, Value value) {
        transfers().store(Type.F32, target, value, null);
    }

    /** Lets the last instruction write its result, which nothing else uses, to a pinned value. */
    void redirect(Value pinned) {
        ((Instruction) steps.getLast()).result = pinned;
    }

    /** Adds an instruction, unless an equal one has come before, and gives its result: a mask or a vector. */
    public Value add(Instruction instruction, boolean givesMask) {
        Value known = instruction.memory == null ? computed.get(instruction) : null;
        if (known != null) {
            return known;
        }
        instruction.result = new Value(givesMask, null);
        if (instruction.memory == null) {
            computed.put(instruction, instruction.result);
        }
        steps.add(instruction);
        return instruction.result;
    }

    public void addStore(Instruction instruction) {
        steps.add(instruction);
    }

    void call(Label target) {
        steps.add(new Step.Call(target));
    }

    /** Adds a branch. What is added next goes to its rare path, until {@link #leave} is given what this returns. */
    List<Step> enter(Step.Branch branch) {
        List<Step> outer = steps;
        steps.add(branch);
        steps = new ArrayList<>();
        branch.path = steps;
        return outer;
    }

    void leave(List<Step> outer) {
        for (Step step : steps) {
            if (step instanceof Instruction instruction && instruction.memory == null) {
                computed.remove(instruction);
            }
        }
        steps = outer;
    }
}
