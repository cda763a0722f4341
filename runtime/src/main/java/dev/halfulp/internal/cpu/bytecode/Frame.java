package dev.halfulp.internal.cpu.bytecode;

/** One thread's operands of a {@link Body}. Generated code reads the fields directly. */
final class Frame {
    /** The inputs and then the outputs, as {@link Staging} holds them. */
    final Object[] arrays;

    final long[] scalars;

    private Frame inner;

    Frame(Object[] arrays, int scalarCount) {
        this.arrays = arrays;
        this.scalars = new long[scalarCount];
    }

    /** The frame of a {@link RareCall}: two arguments and a result. */
    Frame inner() {
        if (inner == null) {
            inner = new Frame(new Object[] {new long[1], new long[1], new long[1]}, 0);
        }
        return inner;
    }
}
