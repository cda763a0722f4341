package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.internal.cpu.codegen.MachineCode;
import dev.halfulp.internal.cpu.codegen.x86.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.x86.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.x86.Assembler.OnMemory;
import dev.halfulp.internal.cpu.codegen.x86.Assembler.Plain;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * One function of the System V ABI while it is being written. Its only argument is a frame, which starts with 64-bit words: the
 * rows, their length, the address of each array, the stride of each array, how far ahead each is prefetched, and the scalars. After them come the slots that the
 * function uses for its own values, so that it needs next to nothing of the thread's stack.
 */
final class Program {
    static final Register FRAME = Register.RDI;
    static final Register CONSTANTS = Register.RSI;
    static final Register TEMPORARY = Register.RAX;

    /** The current element of the row. */
    static final Register INDEX = Register.RCX;

    /** In a loop's tail, the current element less the length of the row. */
    static final Register OVERRUN = Register.RDX;

    static final Address ROWS = new Address(FRAME, 0);
    static final Address LENGTH = new Address(FRAME, Long.BYTES);

    /** The registers that are left. A function must preserve those from {@link #FIRST_PRESERVED} on. */
    private static final Register[] SPARE = {
        Register.R8,
        Register.R9,
        Register.R10,
        Register.R11,
        Register.RBX,
        Register.RBP,
        Register.R12,
        Register.R13,
        Register.R14,
        Register.R15
    };

    private static final int FIRST_PRESERVED = 4;

    final Assembler code;
    final Constants constants;
    private final int arrays;
    private final int spares;
    private final Address callersMxcsr;
    private final Address[] broadcastScalars;
    private final IdentityHashMap<Routine, Subroutine> subroutines = new IdentityHashMap<>();
    private final List<Subroutine> pending = new ArrayList<>();
    private int frameBytes;

    /** Starts a function that uses some of the spare registers. */
    Program(Assembler code, int arrays, int scalars, int spares) {
        this.code = code;
        this.constants = new Constants(code);
        this.arrays = arrays;
        this.spares = Math.min(spares, SPARE.length);
        broadcastScalars = new Address[scalars];
        frameBytes =
                ((MachineCode.HEADER_WORDS + MachineCode.WORDS_OF_AN_ARRAY * arrays + scalars) * Long.BYTES + 63) & -64;
        for (int k = FIRST_PRESERVED; k < this.spares; k++) {
            code.push(SPARE[k]);
        }
        code.loadAddressOfConstants(CONSTANTS);
        callersMxcsr = newSlot();
        code.onMemory(OnMemory.STMXCSR, callersMxcsr);
        code.loadInt(TEMPORARY, callersMxcsr);
        code.apply(Arithmetic.AND, TEMPORARY, Mxcsr.CONTROLS);
        code.apply(Arithmetic.CMP, TEMPORARY, Mxcsr.STANDARD);
        var standard = new Label();
        code.jump(Jump.JE, standard);
        code.onMemory(OnMemory.LDMXCSR, constants.repeated(Mxcsr.STANDARD, Integer.BYTES));
        code.bind(standard);
    }

    static Register spare(int number) {
        return SPARE[number];
    }

    Address pointer(int array) {
        return new Address(FRAME, (MachineCode.HEADER_WORDS + array) * Long.BYTES);
    }

    Address stride(int array) {
        return pointer(arrays + array);
    }

    Address scalar(int slot) {
        return pointer(MachineCode.WORDS_OF_AN_ARRAY * arrays + slot);
    }

    /** Room for a vector in the frame. */
    Address newSlot() {
        return newSlots(1);
    }

    Address newSlots(int count) {
        var first = new Address(FRAME, frameBytes);
        frameBytes += count * code.set.vectorBytes;
        return first;
    }

    int frameBytes() {
        return frameBytes;
    }

    /** Spreads each scalar over a slot, takes as many arrays into registers as fit, and starts the loop over the rows. */
    Label beginRows(List<Type> scalars) {
        for (int slot = 0; slot < scalars.size(); slot++) {
            broadcastScalars[slot] = newSlot();
            code.vector(Block.broadcasting(scalars.get(slot)), 0, Assembler.NONE, scalar(slot));
            code.storeVector(broadcastScalars[slot], 0);
        }
        for (int array = 0; array < Math.min(arrays, spares); array++) {
            code.load(SPARE[array], pointer(array));
        }
        Label row = code.here();
        code.apply(Arithmetic.XOR, INDEX, INDEX);
        return row;
    }

    Address broadcastScalar(int slot) {
        return broadcastScalars[slot];
    }

    /** The start of an array's current row. */
    Address row(int array) {
        return array < spares ? new Address(SPARE[array], 0) : new Address(TEMPORARY, null, 1, 0, pointer(array));
    }

    void endRows(Label row) {
        for (int array = 0; array < arrays; array++) {
            if (array < spares) {
                code.apply(Arithmetic.ADD, SPARE[array], stride(array));
            } else {
                code.load(TEMPORARY, stride(array));
                code.apply(Arithmetic.ADD, pointer(array), TEMPORARY);
            }
        }
        code.apply(Arithmetic.SUB, ROWS, 1);
        code.jump(Jump.JG, row);
    }

    /** Starts a loop over whole steps of some elements, and gives its top and its exit. */
    Label[] beginSteps(int elements) {
        var exit = new Label();
        code.load(OVERRUN, LENGTH);
        code.apply(Arithmetic.AND, OVERRUN, -elements);
        code.jump(Jump.JE, exit);
        return new Label[] {code.here(), exit};
    }

    /** Prefetches a step of each input, since the processor's own prefetching stops at the end of each page. */
    void prefetch(List<Type> inputs, BitSet perRow, int elements) {
        for (int input = 0; input < Math.min(inputs.size(), spares); input++) {
            if (perRow.get(input)) {
                continue;
            }
            int bytes = inputs.get(input).bytes();
            code.load(TEMPORARY, pointer(2 * arrays + input));
            code.apply(Arithmetic.ADD, TEMPORARY, SPARE[input]);
            for (int at = 0; at < elements * bytes; at += Assembler.CACHE_LINE) {
                code.onMemory(OnMemory.PREFETCHT0, new Address(TEMPORARY, at).indexed(INDEX, bytes));
            }
        }
    }

    /** Ends that loop, sets {@link #OVERRUN}, and jumps to a label if the row has no tail. */
    void endSteps(Label[] loop, int elements, Label noTail) {
        code.apply(Arithmetic.ADD, INDEX, elements);
        code.apply(Arithmetic.CMP, INDEX, OVERRUN);
        code.jump(Jump.JL, loop[0]);
        code.bind(loop[1]);
        code.apply(Arithmetic.SUB, OVERRUN, LENGTH);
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
    byte[] finish() {
        code.onMemory(OnMemory.LDMXCSR, callersMxcsr);
        code.plain(Plain.VZEROUPPER);
        for (int k = spares - 1; k >= FIRST_PRESERVED; k--) {
            code.pop(SPARE[k]);
        }
        code.plain(Plain.RET);
        code.setCold(true);
        while (!pending.isEmpty()) {
            pending.removeLast().emit();
        }
        return code.finish();
    }
}
