package dev.halfulp.internal.cpu.codegen.x86;

/** The two levels of x86-64 that code is emitted for. */
public enum InstructionSet {
    /** With FMA and F16C. */
    AVX2("AVX2", 32, 16),
    /** The subsets F, DQ, BW and VL. */
    AVX512("AVX-512", 64, 32);

    final String title;
    final int vectorBytes;
    final int registers;

    InstructionSet(String title, int vectorBytes, int registers) {
        this.title = title;
        this.vectorBytes = vectorBytes;
        this.registers = registers;
    }

    /** Whether conditions have registers of their own. Otherwise they are vectors with all bits of a true lane set. */
    boolean hasMasks() {
        return this == AVX512;
    }
}
