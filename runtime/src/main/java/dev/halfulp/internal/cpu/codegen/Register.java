package dev.halfulp.internal.cpu.codegen;

/** A general register, of 64 bits. */
public interface Register {
    /** Its number in an instruction. */
    int number();
}
