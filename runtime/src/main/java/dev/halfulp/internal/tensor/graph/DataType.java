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
    STRING(String.class),
    INT8(byte.class),
    UINT8(byte.class),
    /** Each takes a whole byte, as one of {@link #UINT4} does. */
    INT4(byte.class),
    UINT4(byte.class),
    INT16(int.class),
    UINT16(int.class),
    UINT32(long.class),
    /** A long holds its bits, also where it is a value's {@link #most}. */
    UINT64(long.class);

    final Class<?> element;

    DataType(Class<?> element) {
        this.element = element;
    }

    public boolean isFloat() {
        return this == F16 || this == F32 || this == F64;
    }

    public boolean isInteger() {
        return element == int.class || element == long.class || isByte();
    }

    /** Whether each element is held in a byte. Arithmetic on those is done in i32, and wraps. */
    public boolean isByte() {
        return element == byte.class;
    }

    /** The bits of an integer. */
    public int bits() {
        return switch (this) {
            case INT4, UINT4 -> 4;
            case INT16, UINT16 -> Short.SIZE;
            case UINT32 -> Integer.SIZE;
            default -> Byte.SIZE * storage().bytes();
        };
    }

    public boolean isUnsigned() {
        return storage() == Type.U8 || this == UINT16 || this == UINT32 || this == UINT64;
    }

    /** Whether it is an integer that is held in more bits than it has. */
    boolean isPadded() {
        return isInteger() && bits() < Byte.SIZE * storage().bytes();
    }

    /** The least value of an integer. */
    public long least() {
        return isUnsigned() ? 0 : -1L << (bits() - 1);
    }

    public long most() {
        return least() + (-1L >>> (Long.SIZE - bits()));
    }

    /** The integer of this type that has the low bits of another. */
    long wrap(long value) {
        return least() + ((value - least()) & (most() - least()));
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
            case INT16, UINT16, INT32, BOOL -> Type.I32;
            case UINT32, INT64, UINT64 -> Type.I64;
            case INT8, INT4 -> Type.I8;
            case UINT8, UINT4 -> Type.U8;
            case STRING -> throw new IllegalArgumentException("it needs numbers, not " + this);
        };
    }

    /** The type of the numbers that a device stores in some way. */
    public static DataType of(Type storage) {
        return switch (storage) {
            case I8 -> INT8;
            case U8 -> UINT8;
            case I32 -> INT32;
            case I64 -> INT64;
            default -> valueOf(storage.name());
        };
    }

    /** The bits that a device stores for a number, which is converted as a cast would. Any NaN is the canonical one. */
    public long encode(double value) {
        boolean isNaN = Double.isNaN(value);
        return switch (this) {
            case BOOL -> value != 0 ? 1 : 0;
            case INT32 -> Integer.toUnsignedLong(isNaN ? Integer.MIN_VALUE : (int) value);
            case INT64 -> isNaN ? Long.MIN_VALUE : (long) value;
            case INT8, UINT8, INT4, UINT4, INT16, UINT16 -> storage().truncate(wrap(INT32.encode(value)));
            case UINT32 -> wrap(INT64.encode(value));
            case UINT64 -> value >= 0x1p63 ? (long) (value - 0x1p63) + Long.MIN_VALUE : INT64.encode(value);
            default -> storage().encode(isNaN ? Double.NaN : value);
        };
    }
}
