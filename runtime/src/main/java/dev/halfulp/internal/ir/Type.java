package dev.halfulp.internal.ir;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The type of a value. Outside a kernel, a value of any type travels as its raw bits, zero-extended to a long. */
public enum Type {
    BOOL(1),
    I32(4),
    I64(8),
    F16(2),
    F32(4),
    F64(8),
    /** A signed byte. Bytes are only stored and multiplied in a {@link Contraction}; other arithmetic converts them to i32. */
    I8(1),
    U8(1);

    private final int bytes;

    Type(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    public boolean isFloat() {
        return this == F16 || this == F32 || this == F64;
    }

    public boolean isByte() {
        return this == I8 || this == U8;
    }

    /** The integer type that holds this type's bits. */
    public Type bitsType() {
        return bytes == 8 ? I64 : I32;
    }

    /** Rounds a number to this type, once. */
    public long encode(double value) {
        return switch (this) {
            case F16 -> Short.toUnsignedLong(Halves.fromDouble(value));
            case F32 -> Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
            case F64 -> Double.doubleToRawLongBits(value);
            case BOOL, I8, U8, I32, I64 -> truncate((long) value);
        };
    }

    /** The number that the bits stand for. */
    public double decode(long bits) {
        return switch (this) {
            case F16 -> Float.float16ToFloat((short) bits);
            case F32 -> Float.intBitsToFloat((int) bits);
            case F64 -> Double.longBitsToDouble(bits);
            case I32 -> (int) bits;
            case I8 -> (byte) bits;
            case BOOL, U8, I64 -> (double) bits;
        };
    }

    /** The position of the first value that is NaN or rounds to an infinity in this type, or -1. */
    public int firstNotFinite(float[] values) {
        float limit = this == F16 ? Halves.OVERFLOW : Float.POSITIVE_INFINITY;
        for (int i = 0; i < values.length; i++) {
            if (Float.isNaN(values[i]) || Math.abs(values[i]) >= limit) {
                return i;
            }
        }
        return -1;
    }

    /** Drops the bits above this type's width. */
    public long truncate(long bits) {
        return bits & (-1L >>> (64 - 8 * bytes));
    }

    /** Reads one value of this type at a byte offset. */
    public long read(MemorySegment memory, long offset) {
        return switch (this) {
            case BOOL, I8, U8 -> Byte.toUnsignedLong(memory.get(JAVA_BYTE, offset));
            case F16 -> Short.toUnsignedLong(memory.get(JAVA_SHORT_UNALIGNED, offset));
            case I32, F32 -> Integer.toUnsignedLong(memory.get(JAVA_INT_UNALIGNED, offset));
            case I64, F64 -> memory.get(JAVA_LONG_UNALIGNED, offset);
        };
    }

    /** Writes one value of this type at a byte offset. */
    public void write(MemorySegment memory, long offset, long bits) {
        switch (this) {
            case BOOL, I8, U8 -> memory.set(JAVA_BYTE, offset, (byte) bits);
            case F16 -> memory.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
            case I32, F32 -> memory.set(JAVA_INT_UNALIGNED, offset, (int) bits);
            case I64, F64 -> memory.set(JAVA_LONG_UNALIGNED, offset, bits);
        }
    }

    /** The type that sums and functions of this type are computed in. */
    public Type arithmetic() {
        return this == F16 ? F32 : isByte() ? I32 : this;
    }
}
