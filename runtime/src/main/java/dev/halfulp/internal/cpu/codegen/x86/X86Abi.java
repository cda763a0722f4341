package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.x86.X86Register.*;

import dev.halfulp.internal.cpu.codegen.Abi;
import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.codegen.os.OperatingSystem;
import dev.halfulp.internal.cpu.codegen.x86.X86Assembler.OnMemory;
import dev.halfulp.internal.cpu.codegen.x86.X86Assembler.Plain;
import java.util.List;

/**
 * The two calling conventions of x86-64. A function for Windows first moves its arguments to where System V has them, so the rest is the
 * same. It takes a few words of stack, which need no probe.
 */
final class X86Abi extends Abi {
    static final Register FRAME = RDI;
    static final Register CONSTANTS = RSI;
    static final Register TEMPORARY = RAX;
    static final Register INDEX = RCX;
    static final Register OVERRUN = RDX;

    static final Address ROWS = new Address(FRAME, 0);
    static final Address LENGTH = new Address(FRAME, Long.BYTES);

    /** A function must preserve those from {@link #FIRST_PRESERVED} on. */
    private static final List<Register> SPARES = List.of(R8, R9, R10, R11, RBX, RBP, R12, R13, R14, R15);

    private static final int FIRST_PRESERVED = 4;

    /** Windows also preserves the low 16 bytes of xmm6 to xmm15. */
    private static final int FIRST_PRESERVED_VECTOR = 6;

    private static final int PRESERVED_VECTORS = 10;

    static final X86Abi WINDOWS = new X86Abi(true);
    static final X86Abi HOST = new X86Abi(OperatingSystem.isWindows());

    private final boolean windows;

    private X86Abi(boolean windows) {
        super(FRAME, CONSTANTS, TEMPORARY, INDEX, OVERRUN, SPARES);
        this.windows = windows;
    }

    static Register spare(int number) {
        return SPARES.get(number);
    }

    /** Starts any function, with up to three arguments in rdi, rsi and rdx. */
    void takeArguments(X86Assembler code) {
        if (windows) {
            code.push(RDI);
            code.push(RSI);
            code.move(RDI, RCX);
            code.move(RSI, RDX);
            code.move(RDX, R8);
        }
    }

    /** Ends a function that has started with {@link #takeArguments}. */
    void returnToCaller(X86Assembler code) {
        if (windows) {
            code.pop(RSI);
            code.pop(RDI);
        }
        code.ret();
    }

    /** The caller's state is a slot for MXCSR, and then one for each preserved vector. */
    @Override
    protected Address enter(Procedure procedure) {
        var code = (X86Assembler) procedure.code;
        takeArguments(code);
        for (int k = FIRST_PRESERVED; k < procedure.spares(); k++) {
            code.push(spare(k));
        }
        code.loadAddressOfConstants(CONSTANTS);
        Address saved = procedure.newSlots(1 + preservedVectors());
        for (int k = 0; k < preservedVectors(); k++) {
            code.storeVector(saved.plus((1 + k) * code.vectorBytes), FIRST_PRESERVED_VECTOR + k);
        }
        code.onMemory(OnMemory.STMXCSR, saved);
        code.loadInt(TEMPORARY, saved);
        code.apply(Arithmetic.AND, TEMPORARY, Mxcsr.CONTROLS);
        code.apply(Arithmetic.CMP, TEMPORARY, Mxcsr.STANDARD);
        var standard = new Label();
        code.jump(Jump.JE, standard);
        code.onMemory(OnMemory.LDMXCSR, procedure.constants.repeated(Mxcsr.STANDARD, Integer.BYTES));
        code.bind(standard);
        return saved;
    }

    @Override
    protected void leave(Procedure procedure, Address saved) {
        var code = (X86Assembler) procedure.code;
        code.onMemory(OnMemory.LDMXCSR, saved);
        for (int k = 0; k < preservedVectors(); k++) {
            code.loadVector(FIRST_PRESERVED_VECTOR + k, saved.plus((1 + k) * code.vectorBytes));
        }
        code.plain(Plain.VZEROUPPER);
        for (int k = procedure.spares() - 1; k >= FIRST_PRESERVED; k--) {
            code.pop(spare(k));
        }
        returnToCaller(code);
    }

    private int preservedVectors() {
        return windows ? PRESERVED_VECTORS : 0;
    }
}
