package dev.halfulp.internal.cpu.codegen.x86;

/** The general registers, in the order of their numbers. */
enum Register {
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

    @SuppressWarnings("EnumOrdinal")
    int number() {
        return ordinal();
    }
}
