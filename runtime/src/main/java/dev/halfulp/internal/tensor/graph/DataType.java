package dev.halfulp.internal.tensor.graph;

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

    /** How a device holds it. A boolean is the i32 0 or 1 there. */
    public Type storage() {
        return switch (this) {
            case F16 -> Type.F16;
            case F32 -> Type.F32;
            case F64 -> Type.F64;
            case INT32, BOOL -> Type.I32;
            case INT64 -> Type.I64;
            case STRING -> throw new IllegalArgumentException("it needs numbers, not " + this);
        };
    }

    /** The type of the numbers that a device stores in some way. */
    public static DataType of(Type storage) {
        return storage == Type.I32 ? INT32 : storage == Type.I64 ? INT64 : valueOf(storage.name());
    }

    /** The bits that a device stores for a number, which is converted as a cast would. Any NaN is the canonical one. */
    public long encode(double value) {
        boolean isNaN = Double.isNaN(value);
        return switch (this) {
            case BOOL -> value != 0 ? 1 : 0;
            case INT32 -> Integer.toUnsignedLong(isNaN ? Integer.MIN_VALUE : (int) value);
            case INT64 -> isNaN ? Long.MIN_VALUE : (long) value;
            default -> storage().encode(isNaN ? Double.NaN : value);
        };
    }
}
