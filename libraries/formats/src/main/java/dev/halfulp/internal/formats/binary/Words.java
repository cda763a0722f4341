package dev.halfulp.internal.formats.binary;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * Moves the bits of many numbers between memory and longs. It copies through arrays, because until the JIT's last tier has
 * compiled it, an access to one element of a segment costs many times as much.
 */
final class Words {
    private Words() {}

    /** Reads all of some memory as unsigned words of 1, 2, 4 or 8 bytes. */
    static void read(MemorySegment from, int bytes, ByteOrder order, long[] into) {
        int count = (int) (from.byteSize() / bytes);
        switch (bytes) {
            case Byte.BYTES -> {
                byte[] words = from.toArray(JAVA_BYTE);
                for (int k = 0; k < count; k++) {
                    into[k] = Byte.toUnsignedLong(words[k]);
                }
            }
            case Short.BYTES -> {
                short[] words = from.toArray(JAVA_SHORT_UNALIGNED.withOrder(order));
                for (int k = 0; k < count; k++) {
                    into[k] = Short.toUnsignedLong(words[k]);
                }
            }
            case Integer.BYTES -> {
                int[] words = from.toArray(JAVA_INT_UNALIGNED.withOrder(order));
                for (int k = 0; k < count; k++) {
                    into[k] = Integer.toUnsignedLong(words[k]);
                }
            }
            default -> MemorySegment.copy(from, JAVA_LONG_UNALIGNED.withOrder(order), 0, into, 0, count);
        }
    }

    /** Fills some memory with the low 1, 2, 4 or 8 bytes of the first longs, in native byte order. */
    static void write(long[] from, int bytes, MemorySegment into) {
        int count = (int) (into.byteSize() / bytes);
        switch (bytes) {
            case Byte.BYTES -> {
                var words = new byte[count];
                for (int k = 0; k < count; k++) {
                    words[k] = (byte) from[k];
                }
                into.copyFrom(MemorySegment.ofArray(words));
            }
            case Short.BYTES -> {
                var words = new short[count];
                for (int k = 0; k < count; k++) {
                    words[k] = (short) from[k];
                }
                into.copyFrom(MemorySegment.ofArray(words));
            }
            case Integer.BYTES -> {
                var words = new int[count];
                for (int k = 0; k < count; k++) {
                    words[k] = (int) from[k];
                }
                into.copyFrom(MemorySegment.ofArray(words));
            }
            default -> MemorySegment.copy(from, 0, into, JAVA_LONG_UNALIGNED, 0, count);
        }
    }
}
