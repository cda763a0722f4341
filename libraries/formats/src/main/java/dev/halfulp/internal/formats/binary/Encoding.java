package dev.halfulp.internal.formats.binary;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.Numbers;
import dev.halfulp.internal.formats.RangeWatch;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;

/**
 * How a binary file stores a number.
 *
 * @param kind NumPy's letter: f for a float, i for a signed and u for an unsigned integer, b for a boolean, and U for a string of UTF-32
 */
record Encoding(char kind, int bytes, ByteOrder order) {
    /** The numbers that are converted at a time. */
    private static final int PIECE = 1 << 12;

    /** The float type that holds such numbers best. */
    DType naturalType() {
        return kind != 'f' || bytes == Double.BYTES ? DType.F64 : bytes == Float.BYTES ? DType.F32 : DType.F16;
    }

    /** Whether stored numbers are those of an array of a type, byte for byte. */
    boolean isNative(DType dtype) {
        return kind == 'f' && dtype == naturalType() && order.equals(ByteOrder.nativeOrder());
    }

    /** Stored numbers as an array of a type, each rounded once. Nothing is copied if they are in that form already. */
    NdArray decode(MemorySegment stored, List<Long> shape, DType dtype, RangeWatch range) {
        if (isNative(dtype)) {
            return new NdArray(shape, dtype, stored);
        }
        NdArray array = NdArray.allocate(shape, dtype);
        decode(stored, array.data(), dtype, range);
        return array;
    }

    /** Fills some memory with stored numbers, each rounded once to a type. */
    void decode(MemorySegment stored, MemorySegment into, DType dtype, RangeWatch range) {
        boolean sameType = kind == 'f' && dtype == naturalType();
        Type type = Internals.type(dtype);
        Type own = Internals.type(naturalType());
        long count = into.byteSize() / type.bytes();
        var words = new long[(int) Math.min(PIECE, count)];
        for (long done = 0; done < count; done += PIECE) {
            int some = (int) Math.min(PIECE, count - done);
            Words.read(stored.asSlice(done * bytes, (long) some * bytes), bytes, order, words);
            for (int k = 0; k < some && !sameType; k++) {
                double value = kind == 'f' ? own.decode(words[k]) : integer(words[k], dtype);
                words[k] = type.encode(value);
                range.check(value, type.decode(words[k]), dtype);
            }
            Words.write(words, type.bytes(), into.asSlice(done * type.bytes(), (long) some * type.bytes()));
        }
    }

    /** One stored number, rounded once. */
    double number(MemorySegment stored, long offset, DType dtype, RangeWatch range) {
        return range.round(value(bits(stored, offset), dtype), dtype);
    }

    /** A stored number as an id: a whole one has no point, and every digit. */
    String text(MemorySegment stored, long offset) {
        long bits = bits(stored, offset);
        if (kind != 'f') {
            return kind == 'u' ? Long.toUnsignedString(bits) : Long.toString(bits << unusedBits() >> unusedBits());
        }
        return Numbers.printPlain(value(bits, DType.F64), naturalType());
    }

    private long bits(MemorySegment stored, long offset) {
        if (kind == 'b') {
            return stored.get(JAVA_BYTE, offset) == 0 ? 0 : 1;
        }
        long bits = switch (bytes) {
            case 1 -> Byte.toUnsignedLong(stored.get(JAVA_BYTE, offset));
            case 2 -> Type.F16.read(stored, offset);
            case 4 -> Type.I32.read(stored, offset);
            default -> Type.I64.read(stored, offset);
        };
        return order.equals(ByteOrder.nativeOrder()) ? bits : Long.reverseBytes(bits) >>> unusedBits();
    }

    private double value(long bits, DType dtype) {
        return kind == 'f' ? Internals.type(naturalType()).decode(bits) : integer(bits, dtype);
    }

    private double integer(long bits, DType dtype) {
        if (kind == 'b') {
            return bits == 0 ? 0 : 1;
        }
        // A long goes straight to a float: by way of a double it would round twice.
        if (kind == 'u' && bits < 0) {
            long half = (bits >>> 1) | (bits & 1);
            return 2 * (dtype == DType.F64 ? (double) half : (float) half);
        }
        long integer = kind == 'u' ? bits : bits << unusedBits() >> unusedBits();
        return dtype == DType.F64 ? (double) integer : (float) integer;
    }

    private int unusedBits() {
        return Long.SIZE - Byte.SIZE * bytes;
    }
}
