package dev.halfulp.internal.cpu.bytecode;

/** One thread's operands of a {@link GeneratedLoop}. Generated code reads the fields directly. */
final class LoopFrame {
    /** The inputs and then the outputs, as {@link Staging} holds them. */
    final Object[] arrays;

    final long[] scalars;

    private LoopFrame inner;

    LoopFrame(Object[] arrays, int scalarCount) {
        this.arrays = arrays;
        this.scalars = new long[scalarCount];
    }

    /** The frame of a {@link RareCall}: two arguments and a result. */
    LoopFrame inner() {
        if (inner == null) {
            inner = new LoopFrame(new Object[] {new long[1], new long[1], new long[1]}, 0);
        }
        return inner;
    }
}
