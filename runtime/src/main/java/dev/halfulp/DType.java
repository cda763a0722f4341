package dev.halfulp;

import dev.halfulp.internal.tensor.graph.DataType;

/** The IEEE 754 format of a buffer's elements. */
public enum DType {
    /** binary16, carried in a {@code short}. */
    F16(DataType.F16),
    /** binary32, Java's {@code float}. */
    F32(DataType.F32),
    /** binary64, Java's {@code double}. */
    F64(DataType.F64);

    final DataType type;

    DType(DataType type) {
        this.type = type;
    }

    /** {@return the size of one element in bytes} */
    public int bytes() {
        return type.storage().bytes();
    }
}
