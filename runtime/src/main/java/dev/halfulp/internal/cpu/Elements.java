package dev.halfulp.internal.cpu;

import java.lang.foreign.MemorySegment;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

/** What scalar loops call. Each method is compiled once for all of them, which gets a new loop up to speed sooner. */
final class Elements {
    private Elements() {}

    static int loadF16(MemorySegment memory, long offset) {
        return Short.toUnsignedInt(memory.get(JAVA_SHORT_UNALIGNED, offset));
    }

    static int loadI32(MemorySegment memory, long offset) {
        return memory.get(JAVA_INT_UNALIGNED, offset);
    }

    static long loadI64(MemorySegment memory, long offset) {
        return memory.get(JAVA_LONG_UNALIGNED, offset);
    }

    static float loadF32(MemorySegment memory, long offset) {
        return memory.get(JAVA_FLOAT_UNALIGNED, offset);
    }

    static double loadF64(MemorySegment memory, long offset) {
        return memory.get(JAVA_DOUBLE_UNALIGNED, offset);
    }

    static void storeF16(int value, MemorySegment memory, long offset) {
        memory.set(JAVA_SHORT_UNALIGNED, offset, (short) value);
    }

    static void storeI32(int value, MemorySegment memory, long offset) {
        memory.set(JAVA_INT_UNALIGNED, offset, value);
    }

    static void storeI64(long value, MemorySegment memory, long offset) {
        memory.set(JAVA_LONG_UNALIGNED, offset, value);
    }

    static void storeF32(float value, MemorySegment memory, long offset) {
        memory.set(JAVA_FLOAT_UNALIGNED, offset, value);
    }

    static void storeF64(double value, MemorySegment memory, long offset) {
        memory.set(JAVA_DOUBLE_UNALIGNED, offset, value);
    }
}
