package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.os.Native;
import dev.halfulp.internal.cpu.codegen.os.OperatingSystem;
import dev.halfulp.internal.cpu.codegen.x86.X86Assembler.Plain;
import java.lang.foreign.MemorySegment;

/** Finds out which machine code this process can run. */
public final class Processor {
    /** In ecx of leaf 1: FMA, OSXSAVE, AVX and F16C. */
    private static final int BASICS = 1 << 12 | 1 << 27 | 1 << 28 | 1 << 29;

    /** In ebx of leaf 7: AVX2; and AVX-512 F, DQ, BW and VL. */
    private static final int AVX2 = 1 << 5;

    private static final int AVX512 = 1 << 16 | 1 << 17 | 1 << 30 | 1 << 31;

    /** In ecx of leaf 7, and in eax of its subleaf 1. */
    private static final int AVX512_VNNI = 1 << 11;

    private static final int AVX_VNNI = 1 << 4;

    /** In XCR0: the registers that the system saves for a thread. */
    private static final int YMM_STATE = 0x06;

    private static final int ZMM_STATE = 0xe6;

    /** What the probe is asked for. */
    private static final int EAX = 0;

    private static final int EBX = 1;
    private static final int ECX = 2;
    private static final int XCR0 = 3;

    private Processor() {}

    /**
     * The widest set that the processor and the system support.
     *
     * @throws DeviceException with the reason, if machine code cannot run here
     */
    public static InstructionSet widest() {
        if (!isX86()) {
            throw new DeviceException("this processor is not x86-64");
        }
        OperatingSystem.require();
        MemorySegment probe = Native.map(probe(new X86Assembler(InstructionSet.AVX2, null)));
        try {
            boolean basics = has(ask(probe, 1, ECX), BASICS) && ask(probe, 0, EAX) >= 7;
            return choose(basics ? ask(probe, 7, EBX) : 0, basics ? ask(probe, 0, XCR0) : 0);
        } finally {
            Native.unmap(probe);
        }
    }

    public static boolean isX86() {
        String architecture = System.getProperty("os.arch");
        return architecture.equals("amd64") || architecture.equals("x86_64");
    }

    /** Whether a set that the processor supports has the instruction for dot products of bytes. */
    public static boolean hasVnni(InstructionSet set) {
        MemorySegment probe = Native.map(probe(new X86Assembler(InstructionSet.AVX2, null)));
        try {
            return set.hasMasks()
                    ? has(ask(probe, 7, ECX), AVX512_VNNI)
                    : ask(probe, 7, EAX) >= 1 && has((int) Native.call(probe, 7, EAX, 1, 0, 0), AVX_VNNI);
        } finally {
            Native.unmap(probe);
        }
    }

    /** Takes ebx of leaf 7, and XCR0. */
    static InstructionSet choose(int features, int state) {
        if (!has(features, AVX2) || !has(state, YMM_STATE)) {
            throw new DeviceException("machine code needs AVX2, FMA and F16C");
        }
        return has(features, AVX512) && has(state, ZMM_STATE) ? InstructionSet.AVX512 : InstructionSet.AVX2;
    }

    private static boolean has(int bits, int wanted) {
        return (bits & wanted) == wanted;
    }

    private static int ask(MemorySegment probe, int leaf, int register) {
        return (int) Native.call(probe, leaf, register, 0, 0, 0);
    }

    /** A function of a leaf of cpuid, of what is wanted, and of a subleaf. */
    static byte[] probe(X86Assembler code) {
        var done = new Label();
        var state = new Label();
        X86Abi.HOST.takeArguments(code);
        code.push(X86Register.RBX);
        code.move(X86Register.RCX, X86Register.RDX);
        code.apply(Arithmetic.CMP, X86Register.RSI, XCR0);
        code.jump(Jump.JE, state);
        code.move(X86Register.RAX, X86Register.RDI);
        code.plain(Plain.CPUID);
        code.apply(Arithmetic.CMP, X86Register.RSI, EBX);
        code.jump(Jump.JL, done);
        code.move(X86Register.RAX, X86Register.RBX);
        code.jump(Jump.JE, done);
        code.move(X86Register.RAX, X86Register.RCX);
        code.jump(Jump.JMP, done);
        code.bind(state);
        code.plain(Plain.XGETBV);
        code.bind(done);
        code.pop(X86Register.RBX);
        X86Abi.HOST.returnToCaller(code);
        return code.finish();
    }
}
