package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.os.Native;
import java.lang.foreign.MemorySegment;

/** The register that holds a thread's rounding, its flushing of subnormals and its traps. */
final class Mxcsr {
    /** Round to nearest, keep subnormals, and trap on nothing. */
    static final int STANDARD = 0x1f80;

    /** The other bits only record what has happened. */
    static final int CONTROLS = 0xffc0;

    private Mxcsr() {}

    /** Sets it for this thread, and gives what it was. */
    static int exchange(int value) {
        return (int) Native.call(Code.EXCHANGE, value, 0, 0, 0, 0);
    }

    /** Few processes ever need this page, and they keep it. */
    private static final class Code {
        static final MemorySegment EXCHANGE = Native.map(assemble());

        private static byte[] assemble() {
            var code = new X86Assembler(InstructionSet.AVX2, null);
            X86Abi.HOST.takeArguments(code);
            code.push(X86Register.RDI);
            code.push(X86Register.RDI);
            code.onMemory(X86Assembler.OnMemory.STMXCSR, new Address(X86Register.RSP, 0));
            code.onMemory(X86Assembler.OnMemory.LDMXCSR, new Address(X86Register.RSP, Long.BYTES));
            code.pop(X86Register.RAX);
            code.pop(X86Register.RDI);
            X86Abi.HOST.returnToCaller(code);
            return code.finish();
        }
    }
}
