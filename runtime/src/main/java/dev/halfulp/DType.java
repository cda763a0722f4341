package dev.halfulp;

import dev.halfulp.internal.ir.Type;

/** The IEEE 754 format of a buffer's elements. */
public enum DType {
    /** binary16, carried in a {@code short}. */
    F16(Type.F16),
    /** binary32, Java's {@code float}. */
    F32(Type.F32),
    /** binary64, Java's {@code double}. */
    F64(Type.F64);

    final Type type;

    DType(Type type) {
        this.type = type;
    }

    /** {@return the size of one element in bytes} */
    public int bytes() {
        return type.bytes();
    }
}
