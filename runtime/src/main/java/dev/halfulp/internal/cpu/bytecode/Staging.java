package dev.halfulp.internal.cpu.bytecode;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * Copies of a tile's elements, as their bits in byte, short, int or long arrays. Generated loops work on these, because
 * each access to a segment is a deep stack of calls, which is slow to interpret and slow to compile.
 */
final class Staging {
    /** The elements of a copy, which is also a block of a sum. */
    static final int TILE = Summation.BLOCK;

    private Staging() {}

    static Object allocate(Type type) {
        return switch (type.bytes()) {
            case 1 -> new byte[TILE];
            case Short.BYTES -> new short[TILE];
            case Integer.BYTES -> new int[TILE];
            default -> new long[TILE];
        };
    }

    static void read(Type type, MemorySegment source, long offset, Object copy, int count) {
        MemorySegment.copy(source, layout(type), offset, copy, 0, count);
    }

    static void write(Type type, Object copy, MemorySegment target, long offset, int count) {
        MemorySegment.copy(copy, 0, target, layout(type), offset, count);
    }

    static void fill(Object copy, long bits, int count) {
        switch (copy) {
            case byte[] bytes -> Arrays.fill(bytes, 0, count, (byte) bits);
            case short[] shorts -> Arrays.fill(shorts, 0, count, (short) bits);
            case int[] ints -> Arrays.fill(ints, 0, count, (int) bits);
            default -> Arrays.fill((long[]) copy, 0, count, bits);
        }
    }

    private static ValueLayout layout(Type type) {
        return switch (type.bytes()) {
            case 1 -> ValueLayout.JAVA_BYTE;
            case Short.BYTES -> JAVA_SHORT_UNALIGNED;
            case Integer.BYTES -> JAVA_INT_UNALIGNED;
            default -> JAVA_LONG_UNALIGNED;
        };
    }
}
