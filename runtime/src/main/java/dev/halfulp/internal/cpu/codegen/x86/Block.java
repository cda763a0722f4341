package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.x86.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.x86.Step.Instruction;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Vector instructions on virtual registers, in a straight line but for rare paths. No value is computed twice. */
final class Block {
    final Program program;
    final InstructionSet set;
    private final Map<Instruction, Value> computed = new HashMap<>();
    private final IdentityHashMap<Address, Value> resident = new IdentityHashMap<>();
    private List<Step> steps = new ArrayList<>();

    Block(Program program) {
        this.program = program;
        this.set = program.code.set;
    }

    /** Assembles the block, leaving some of the highest vector registers to pinned values. */
    void assemble(int pinned) {
        RegisterAllocator.assemble(program, steps, pinned);
    }

    /** The vector at an address that does not change while the block runs. */
    Value at(Address home) {
        Value value = resident.get(home);
        if (value == null) {
            value = new Value(false, home);
            resident.put(home, value);
        }
        return value;
    }

    /** The same bits in every lane. */
    Value constant(Type type, long bits) {
        return at(program.constants.repeated(bits, type.bytes()));
    }

    Value apply(Opcode opcode, Value operand) {
        return apply(opcode, null, operand, NONE);
    }

    Value apply(Opcode opcode, Value first, Value second) {
        return apply(opcode, first, second, NONE);
    }

    Value apply(Opcode opcode, Value first, Value second, int immediate) {
        return add(
                new Instruction(Instruction.Kind.PLAIN, opcode, set.vectorBytes, first, second, null, null, immediate));
    }

    Value apply(Instruction.Kind kind, Opcode opcode, Value first, Value second, Value third) {
        return add(new Instruction(kind, opcode, set.vectorBytes, first, second, third, null, NONE));
    }

    /** Loads a whole register, or with a narrower instruction fills one. */
    Value load(Opcode opcode, Address source) {
        return add(new Instruction(Instruction.Kind.PLAIN, opcode, set.vectorBytes, null, null, null, source, NONE));
    }

    void store(Address target, Value value) {
        add(new Instruction(
                Instruction.Kind.PLAIN, Opcode.VMOVUPS_STORE, set.vectorBytes, null, value, null, target, NONE));
    }

    /** Stores the first lane. */
    void storeElement(Type type, Address target, Value value) {
        Opcode opcode =
                type == Type.F16 ? Opcode.VPEXTRW : type.bytes() == 4 ? Opcode.VMOVSS_STORE : Opcode.VMOVSD_STORE;
        add(new Instruction(
                Instruction.Kind.PLAIN, opcode, 16, null, value, null, target, type == Type.F16 ? 0 : NONE));
    }

    /** Loads one element into every lane. */
    Value broadcast(Type type, Address source) {
        return load(broadcasting(type), source);
    }

    static Opcode broadcasting(Type type) {
        return type == Type.F16 ? Opcode.VPBROADCASTW : type.bytes() == 4 ? Opcode.VPBROADCASTD : Opcode.VPBROADCASTQ;
    }

    /** Lets the last instruction write its result, which nothing else uses, to a pinned value. */
    void redirect(Value pinned) {
        ((Instruction) steps.getLast()).result = pinned;
    }

    /** Adds an instruction, and gives its result, or null for a store. */
    Value add(Instruction instruction) {
        Form form = instruction.opcode.form;
        if (instruction.memory == null) {
            Value known = computed.get(instruction);
            if (known != null) {
                return known;
            }
        }
        if (instruction.memory == null || !form.stores) {
            boolean isMask = form.target == Form.Kind.MASK || (form.target == Form.Kind.CONDITION && set.hasMasks());
            instruction.result = new Value(isMask, null);
        }
        if (instruction.memory == null) {
            computed.put(instruction, instruction.result);
        }
        steps.add(instruction);
        return instruction.result;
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
