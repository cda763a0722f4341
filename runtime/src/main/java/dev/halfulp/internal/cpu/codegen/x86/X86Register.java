package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.internal.cpu.codegen.Register;

/** The general registers, in the order of their numbers. */
enum X86Register implements Register {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15;

    @Override
    @SuppressWarnings("EnumOrdinal")
    public int number() {
        return ordinal();
    }
}
