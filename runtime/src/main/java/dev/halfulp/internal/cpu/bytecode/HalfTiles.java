package dev.halfulp.internal.cpu.bytecode;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Converts a tile between halves and floats, in the two loops that the JIT turns into vector instructions: from a segment
 * to an array, and between arrays.
 */
final class HalfTiles {
    private HalfTiles() {}

    static void widen(MemorySegment source, long from, float[] floats, int count) {
        MemorySegment halves = source.asSlice(from, (long) count * Short.BYTES);
        for (int i = 0; i < count; i++) {
            floats[i] = Float.float16ToFloat(halves.getAtIndex(JAVA_SHORT_UNALIGNED, i));
        }
    }

    static void narrow(float[] floats, short[] halves, int count) {
        for (int i = 0; i < count; i++) {
            halves[i] = Float.floatToFloat16(floats[i]);
        }
    }
}
