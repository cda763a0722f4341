package dev.halfulp.internal.conformance;

/** How much size and repetition a device is given. The cases are the same at every scale. */
public enum Scale {
    /** For a checker that simulates every memory access. */
    TINY(1_100, 17_000, 6, 20),
    /** For interpreters, and for vector code that the JIT has not compiled. */
    SMALL(4_500, 1_200_000, 40, 300),
    /** For real devices. It adds buffers of 2 and 4 GiB. */
    NORMAL(70_000, 9_000_000, 40, 100_000);

    final int length;
    final int longLength;
    final int expressions;
    final int rounds;

    Scale(int length, int longLength, int expressions, int rounds) {
        this.length = length;
        this.longLength = longLength;
        this.expressions = expressions;
        this.rounds = rounds;
    }
}
