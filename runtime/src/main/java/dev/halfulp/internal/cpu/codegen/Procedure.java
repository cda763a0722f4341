package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * One function while it is being written. Its only argument is a frame, which starts with 64-bit words: the
 * rows, their length, the address of each array, the stride of each array, how far ahead each is prefetched, and the scalars. After them come the slots that the
 * function uses for its own values, so that it needs next to nothing of the thread's stack.
 */
public final class Procedure {
    public final Assembler code;
    public final Constants constants;

    /** The registers of the {@link Abi}'s roles. */
    public final Register temporary;

    public final Register index;
    public final Register overrun;

    /** The first two arguments. */
    public final Address rows;

    public final Address length;

    private final Register frame;
    private final int arrays;
    private final List<Register> spares;
    private final Address callersState;
    private final Address[] broadcastScalars;
    private final IdentityHashMap<Routine, Subroutine> subroutines = new IdentityHashMap<>();
    private final List<Subroutine> pending = new ArrayList<>();
    private int frameBytes;

    /** Starts a function that uses some of the spare registers. */
    public Procedure(Assembler code, int arrays, int scalars, int spares) {
        this.code = code;
        this.constants = new Constants(code);
        this.arrays = arrays;
        this.spares = code.abi.spares.subList(0, Math.min(spares, code.abi.spares.size()));
        frame = code.abi.frame;
        temporary = code.abi.temporary;
        index = code.abi.index;
        overrun = code.abi.overrun;
        rows = new Address(frame, 0);
        length = new Address(frame, Long.BYTES);
        broadcastScalars = new Address[scalars];
        frameBytes =
                ((MachineCode.HEADER_WORDS + MachineCode.WORDS_OF_AN_ARRAY * arrays + scalars) * Long.BYTES + 63) & -64;
        callersState = code.abi.enter(this);
    }

    /** How many of the spare registers it uses. */
    public int spares() {
        return spares.size();
    }

    public Register spare(int number) {
        return spares.get(number);
    }

    public Block newBlock() {
        return code.newBlock(this);
    }

    public Address pointer(int array) {
        return new Address(frame, (MachineCode.HEADER_WORDS + array) * Long.BYTES);
    }

    public Address stride(int array) {
        return pointer(arrays + array);
    }

    public Address scalar(int slot) {
        return pointer(MachineCode.WORDS_OF_AN_ARRAY * arrays + slot);
    }

    /** Room for a vector in the frame. */
    public Address newSlot() {
        return newSlots(1);
    }

    public Address newSlots(int count) {
        var first = new Address(frame, frameBytes);
        frameBytes += count * code.vectorBytes;
        return first;
    }

    public int frameBytes() {
        return frameBytes;
    }

    /** Spreads each scalar over a slot, takes as many arrays into registers as fit, and starts the loop over the rows. */
    Label beginRows(List<Type> scalars) {
        for (int slot = 0; slot < scalars.size(); slot++) {
            broadcastScalars[slot] = newSlot();
            code.broadcast(scalars.get(slot), 0, scalar(slot));
            code.storeVector(broadcastScalars[slot], 0);
        }
        for (int array = 0; array < Math.min(arrays, spares()); array++) {
            code.load(spare(array), pointer(array));
        }
        Label row = code.here();
        code.apply(Arithmetic.XOR, index, index);
        return row;
    }

    Address broadcastScalar(int slot) {
        return broadcastScalars[slot];
    }

    /** The start of an array's current row. */
    Address row(int array) {
        return array < spares() ? new Address(spare(array), 0) : new Address(temporary, null, 1, 0, pointer(array));
    }

    void endRows(Label row) {
        for (int array = 0; array < arrays; array++) {
            if (array < spares()) {
                code.apply(Arithmetic.ADD, spare(array), stride(array));
            } else {
                code.load(temporary, stride(array));
                code.apply(Arithmetic.ADD, pointer(array), temporary);
            }
        }
        code.apply(Arithmetic.SUB, rows, 1);
        code.jump(Jump.JG, row);
    }

    /** Starts a loop over whole steps of some elements, and gives its top and its exit. */
    Label[] beginSteps(int elements) {
        var exit = new Label();
        code.load(overrun, length);
        code.apply(Arithmetic.AND, overrun, -elements);
        code.jump(Jump.JE, exit);
        return new Label[] {code.here(), exit};
    }

    /** Prefetches a step of each input, since the processor's own prefetching stops at the end of each page. */
    void prefetch(List<Type> inputs, BitSet perRow, int elements) {
        for (int input = 0; input < Math.min(inputs.size(), spares()); input++) {
            if (perRow.get(input)) {
                continue;
            }
            int bytes = inputs.get(input).bytes();
            code.load(temporary, pointer(2 * arrays + input));
            code.apply(Arithmetic.ADD, temporary, spare(input));
            for (int at = 0; at < elements * bytes; at += Assembler.CACHE_LINE) {
                code.prefetch(1, new Address(temporary, at).indexed(index, bytes));
            }
        }
    }

    /** Ends that loop, sets {@link #overrun}, and jumps to a label if the row has no tail. */
    void endSteps(Label[] loop, int elements, Label noTail) {
        code.apply(Arithmetic.ADD, index, elements);
        code.apply(Arithmetic.CMP, index, overrun);
        code.jump(Jump.JL, loop[0]);
        code.bind(loop[1]);
        code.apply(Arithmetic.SUB, overrun, length);
        code.jump(Jump.JE, noTail);
    }

    /** A function that rare paths call. It is written once, after the rest. */
    Subroutine subroutine(Routine function) {
        Subroutine subroutine = subroutines.get(function);
        if (subroutine == null) {
            subroutine = new Subroutine(this, function);
            subroutines.put(function, subroutine);
            pending.add(subroutine);
        }
        return subroutine;
    }

    /** Ends the function, and gives its code. */
    public byte[] finish() {
        code.abi.leave(this, callersState);
        code.setCold(true);
        while (!pending.isEmpty()) {
            pending.removeLast().emit();
        }
        return code.finish();
    }
}
