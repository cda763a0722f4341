package dev.halfulp.internal.cpu.codegen;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Step.Instruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a block's values their registers in one pass, and assembles it. When none is free, the value whose next use is
 * furthest goes to the frame (Belady's rule). A rare path starts from the registers of the common one, and puts back what it
 * has displaced, so the common path pays for nothing but the test. A subclass knows which operands each of its processor's
 * instructions overwrites, or can read from memory.
 */
public abstract class RegisterAllocator {
    /** Mask registers are numbered from here. k0 cannot mask an instruction, and is left out. */
    protected static final int MASKS = 32;

    private static final int END = MASKS + 8;

    private final Procedure procedure;
    private final Assembler code;
    private final int vectors;
    private final Value[] holders = new Value[END];
    private final ArrayDeque<Address> freeSlots = new ArrayDeque<>();
    private int position;
    private int depth;

    /** A bit for each register that the step at hand needs. */
    private long locked;

    /** Leaves some of the highest vector registers to pinned values. */
    protected RegisterAllocator(Procedure procedure, int pinned) {
        this.procedure = procedure;
        this.code = procedure.code;
        this.vectors = code.registers - pinned;
    }

    /** Gives an instruction's operands and result their registers, and assembles it. */
    protected abstract void encode(Instruction step);

    /** Sets the flags so that {@link Jump#JNE} jumps if any lane of one or two conditions holds. */
    protected abstract void testAny(int first, int second);

    final void assemble(List<Step> steps) {
        List<Step> live = withoutDeadCode(steps);
        number(live, 0, false);
        emit(live);
    }

    private static List<Step> withoutDeadCode(List<Step> steps) {
        var live = new ArrayList<Step>(steps.size());
        for (int k = steps.size() - 1; k >= 0; k--) {
            Step step = steps.get(k);
            if (step instanceof Instruction each) {
                if (each.result != null && !each.result.needed && !each.result.pinned) {
                    continue;
                }
                need(each.first, each.second, each.third);
            } else if (step instanceof Step.Branch branch) {
                need(branch.merged);
                branch.path = withoutDeadCode(branch.path);
                need(branch.usual);
                need(branch.tests);
            }
            live.add(step);
        }
        return live.reversed();
    }

    private static void need(Value... values) {
        for (Value value : values) {
            if (value != null) {
                value.needed = true;
            }
        }
    }

    /** Numbers steps from a position on, records their uses, and gives the position after them. */
    private static int number(List<Step> steps, int from, boolean rare) {
        int next = from;
        for (Step step : steps) {
            step.position = next++;
            if (step instanceof Instruction each) {
                use(step.position, rare, each.first, each.second, each.third);
            } else if (step instanceof Step.Branch branch) {
                use(step.position, rare, branch.tests);
                use(step.position, rare, branch.usual);
                branch.end = number(branch.path, next, true);
                use(branch.end, true, branch.merged);
                next = branch.end + 1;
            }
        }
        return next;
    }

    private static void use(int at, boolean rare, Value... values) {
        for (Value value : values) {
            if (value != null) {
                value.useAt(at, rare);
            }
        }
    }

    private void emit(List<Step> steps) {
        for (Step step : steps) {
            position = step.position;
            locked = 0;
            if (step instanceof Instruction each) {
                emit(each);
            } else if (step instanceof Step.Branch branch) {
                emit(branch);
            } else {
                for (int register = 0; register < END; register++) {
                    evict(register);
                }
                code.jump(Jump.CALL, ((Step.Call) step).target);
            }
        }
    }

    private void emit(Instruction step) {
        lock(step.first);
        lock(step.second);
        lock(step.third);
        if (step.memory != null && step.memory.baseFrom() != null) {
            code.load(step.memory.base(), step.memory.baseFrom());
        }
        if (step.kind == Instruction.Kind.LANE_BY_LANE) {
            laneByLane(step);
        } else {
            encode(step);
        }
        retire(step.first);
        retire(step.second);
        retire(step.third);
    }

    /** Whether a value is a constant in memory that the next instruction reads too. */
    protected final boolean isReadAgainAtOnce(Value value) {
        return value != null && value.home != null && value.register < 0 && value.isUsedAt(position + 1);
    }

    /** The cost of overwriting an operand: least if it is the result, then if it is not needed again, then if it has to be loaded anyway. */
    protected final int cost(Value overwritten, Instruction step) {
        if (overwritten == step.result) {
            return 0;
        }
        return overwritten.register < 0 ? 2 : dies(overwritten) ? 1 : 3;
    }

    /** Gives the result a register that holds an operand, or a copy of it. The other operands must have been loaded. */
    protected final int overwrite(Value overwritten, Instruction step) {
        int target = overwritten.register;
        if (target >= 0 && dies(overwritten) && !step.result.pinned) {
            vacate(overwritten);
            hold(target, step.result);
        } else if (overwritten != step.result) {
            target = define(step.result);
            copy(target, overwritten);
        }
        return target;
    }

    private void laneByLane(Instruction step) {
        boolean loads = step.result != null;
        int register = loads ? define(step.result) : load(step.second);
        if (loads) {
            code.clearVector(register);
        }
        var done = new Label();
        for (int lane = 0; lane < Math.min(code.lanes(), code.vectorBytes / step.bytes); lane++) {
            code.apply(Arithmetic.CMP, procedure.overrun, -(step.immediate + lane));
            code.jump(Jump.JGE, done);
            code.transferLane(loads, step.bytes, register, lane, step.memory.plus(step.bytes * lane));
        }
        code.bind(done);
    }

    private void emit(Step.Branch branch) {
        int[] targets = placeResults(branch);
        test(branch);
        var after = new Label();
        boolean outOfLine = !code.isCold();
        if (outOfLine) {
            var path = new Label();
            code.jump(Jump.JNE, path);
            code.setCold(true);
            code.bind(path);
        } else {
            code.jump(Jump.JE, after);
        }
        for (Value result : branch.results) {
            if (result.register >= 0) {
                drop(result.register);
            }
        }
        Value[] before = holders.clone();
        var spilled = new boolean[END];
        for (int register = 0; register < END; register++) {
            spilled[register] = before[register] != null && before[register].spilled;
        }
        depth++;
        emit(branch.path);
        depth--;
        position = branch.end;
        deliver(branch.merged, targets);
        restore(before, spilled);
        if (outOfLine) {
            code.jump(Jump.JMP, after);
            code.setCold(false);
        }
        code.bind(after);
        for (int k = 0; k < targets.length; k++) {
            retire(branch.merged[k]);
            retire(branch.usual[k]);
            if (branch.results[k].needed) {
                hold(targets[k], branch.results[k]);
            }
        }
    }

    /** Each result takes over the register of its usual value if that is not needed afterwards, and else starts as a copy. */
    private int[] placeResults(Step.Branch branch) {
        var targets = new int[branch.usual.length];
        for (Value usual : branch.usual) {
            lock(usual);
        }
        long taken = 0;
        for (int k = 0; k < targets.length; k++) {
            Value usual = branch.usual[k];
            if (usual.register >= 0 && usual.lastUse <= branch.end && (taken >> usual.register & 1) == 0) {
                targets[k] = usual.register;
            } else {
                targets[k] = define(branch.results[k]);
                copy(targets[k], usual);
            }
            taken |= 1L << targets[k];
        }
        return targets;
    }

    /** Clears the zero flag if the rare path is to run. */
    private void test(Step.Branch branch) {
        if (branch.earlier != null) {
            code.compareByte(branch.earlier.flag, 0);
            return;
        }
        int first = load(branch.tests[0]);
        int second = load(branch.tests[branch.tests.length - 1]);
        testAny(first, second);
        if (branch.flag != null) {
            code.storeNotEqual(branch.flag);
        }
        for (Value test : branch.tests) {
            retire(test);
        }
    }

    /** Moves values to registers. One that is in the way of another goes through the frame. */
    private void deliver(Value[] values, int[] targets) {
        for (int k = 0; k < values.length; k++) {
            for (int later = k + 1; later < values.length; later++) {
                if (values[later].register == targets[k]) {
                    evict(targets[k]);
                }
            }
            if (values[k].register != targets[k]) {
                copy(targets[k], values[k]);
                drop(targets[k]);
            }
        }
    }

    /** Brings back the registers that the common path has, as far as their values are still needed. */
    private void restore(Value[] before, boolean[] spilled) {
        for (int register = 0; register < END; register++) {
            Value value = before[register];
            if (value != null && !dies(value) && holders[register] != value) {
                reload(register, value);
            }
        }
        for (int register = 0; register < END; register++) {
            drop(register);
        }
        for (int register = 0; register < END; register++) {
            if (before[register] != null && !dies(before[register])) {
                hold(register, before[register]);
                before[register].spilled = spilled[register];
            }
        }
    }

    private boolean dies(Value value) {
        return value.lastUse <= position && !value.pinned;
    }

    private void lock(Value value) {
        if (value != null && value.register >= 0) {
            locked |= 1L << value.register;
        }
    }

    /** Sees that a value is in a register, and gives that register's number in an instruction. */
    protected final int load(Value value) {
        if (value == null) {
            return NONE;
        }
        if (value.register < 0) {
            define(value);
            reload(value.register, value);
        }
        lock(value);
        return value.register % MASKS;
    }

    /** Frees the register of a value that is not pinned, and gives where the value lies then. */
    protected final Address moveToMemory(Value value) {
        if (value.register >= 0) {
            evict(value.register);
        }
        return value.inMemory();
    }

    protected void reload(int register, Value value) {
        code.loadVector(register, value.inMemory());
    }

    protected void spill(int register, Value value) {
        code.storeVector(value.inMemory(), register);
    }

    protected void copy(int register, Value vector) {
        if (vector.register < 0) {
            reload(register, vector);
        } else {
            code.copyVector(register, vector.register);
        }
    }

    protected final int define(Value value) {
        if (!value.pinned) {
            hold(free(value.isMask), value);
        }
        lock(value);
        return value.register % MASKS;
    }

    private int free(boolean mask) {
        int from = mask ? MASKS + 1 : 0;
        int to = mask ? END : vectors;
        for (int register = from; register < to; register++) {
            if (holders[register] == null) {
                return register;
            }
        }
        int victim = -1;
        long furthest = -1;
        for (int register = from; register < to; register++) {
            Value value = holders[register];
            long distance = (long) value.nextUse(position, depth > 0) - position;
            // What is in memory already costs no store, and can often be read from there.
            distance = value.home != null || value.spilled ? 4 * distance : distance;
            if ((locked >> register & 1) == 0 && distance > furthest) {
                furthest = distance;
                victim = register;
            }
        }
        evict(victim);
        return victim;
    }

    private void evict(int register) {
        Value value = holders[register];
        if (value != null && value.home == null && !value.spilled) {
            if (value.slot == null) {
                value.slot = freeSlots.isEmpty() ? procedure.newSlot() : freeSlots.pop();
            }
            spill(register, value);
            value.spilled = true;
        }
        drop(register);
    }

    private void hold(int register, Value value) {
        holders[register] = value;
        value.register = register;
    }

    private void drop(int register) {
        if (holders[register] != null) {
            holders[register].register = -1;
            holders[register] = null;
        }
    }

    /** Frees the register of an operand at its last use, so that the result may take it. */
    protected final void vacate(Value value) {
        if (value != null && value.register >= 0 && dies(value)) {
            drop(value.register);
        }
    }

    /** Frees its slot too, which must wait until the instruction has read it. */
    private void retire(Value value) {
        vacate(value);
        if (value != null && value.slot != null && dies(value)) {
            freeSlots.push(value.slot);
            value.slot = null;
        }
    }
}
