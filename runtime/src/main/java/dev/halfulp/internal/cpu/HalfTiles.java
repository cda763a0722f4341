package dev.halfulp.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Converts a tile between halves and floats, in loops that the JIT turns into vector instructions. Not thread-safe. */
final class HalfTiles {
    /** The JIT vectorises a loop between an array and a segment, but not one between two segments, which might overlap. */
    private final short[] halves = new short[Frame.TILE];

    void widen(MemorySegment source, long from, MemorySegment target, long to, int count) {
        MemorySegment.copy(source, JAVA_SHORT_UNALIGNED, from, halves, 0, count);
        widen(halves, target.asSlice(to, (long) count * Float.BYTES), count);
    }

    private static void widen(short[] halves, MemorySegment floats, int count) {
        for (int i = 0; i < count; i++) {
            floats.setAtIndex(JAVA_FLOAT_UNALIGNED, i, Float.float16ToFloat(halves[i]));
        }
    }

    void narrow(MemorySegment source, long from, MemorySegment target, long to, int count) {
        narrow(source.asSlice(from, (long) count * Float.BYTES), halves, count);
        MemorySegment.copy(halves, 0, target, JAVA_SHORT_UNALIGNED, to, count);
    }

    private static void narrow(MemorySegment floats, short[] halves, int count) {
        for (int i = 0; i < count; i++) {
            halves[i] = Float.floatToFloat16(floats.getAtIndex(JAVA_FLOAT_UNALIGNED, i));
        }
    }
}
