package dev.halfulp.internal.onnx.tensor;

import dev.halfulp.internal.ir.Type;

/** The element types, with the Java array that holds each on the host. */
public enum DataType {
    F16(short.class),
    F32(float.class),
    F64(double.class),
    INT32(int.class),
    INT64(long.class),
    BOOL(boolean.class),
    STRING(String.class);

    final Class<?> element;

    DataType(Class<?> element) {
        this.element = element;
    }

    public boolean isFloat() {
        return this == F16 || this == F32 || this == F64;
    }

    public boolean isInteger() {
        return this == INT32 || this == INT64;
    }

    /** The type that compound operators on this type compute in. */
    public DataType arithmetic() {
        return this == F16 ? F32 : this;
    }

    /** How a device holds it. A boolean is the float 0 or 1 there. */
    public Type onDevice() {
        return switch (this) {
            case F16 -> Type.F16;
            case F32, BOOL -> Type.F32;
            case F64 -> Type.F64;
            case INT32, INT64, STRING ->
                throw new IllegalArgumentException("it needs floating-point values, not " + this);
        };
    }
}
