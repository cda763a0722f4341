package dev.halfulp.internal.scoring;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Reads the fields of a section of a saved index in turn. Nothing is allocated for a length that the bytes do not bear out. */
final class Payload {
    static final ValueLayout.OfInt INT = JAVA_INT_UNALIGNED.withOrder(IndexFormat.ORDER);
    static final ValueLayout.OfLong LONG = JAVA_LONG_UNALIGNED.withOrder(IndexFormat.ORDER);
    private static final ValueLayout.OfDouble DOUBLE = JAVA_DOUBLE_UNALIGNED.withOrder(IndexFormat.ORDER);

    /** The bytes break a rule of the format. */
    static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1;

        Malformed(String rule) {
            super(rule);
        }
    }

    private final MemorySegment bytes;
    private long at;

    Payload(MemorySegment bytes) {
        this.bytes = bytes;
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new Malformed(otherwise);
        }
    }

    MemorySegment take(long length) {
        require(length >= 0 && length <= bytes.byteSize() - at, "a section is too short for what it declares");
        at += length;
        return bytes.asSlice(at - length, length);
    }

    int integer(int least, int most, String what) {
        int value = take(Integer.BYTES).get(INT, 0);
        if (value < least || value > most) {
            throw new Malformed(what + " is " + Integer.toUnsignedString(value));
        }
        return value;
    }

    long[] longs(int count) {
        return take((long) count * Long.BYTES).toArray(LONG);
    }

    double[] doubles(int count) {
        return take((long) count * Double.BYTES).toArray(DOUBLE);
    }

    /** The bytes of a name, or null for none. */
    MemorySegment name() {
        int length = integer(IndexFormat.NO_NAME, Integer.MAX_VALUE, "the length of a name");
        return length == IndexFormat.NO_NAME ? null : take(length);
    }

    /** A name, or null for none. */
    String text() {
        MemorySegment name = name();
        return name == null ? null : new String(name.toArray(JAVA_BYTE), UTF_8);
    }

    void end() {
        require(at == bytes.byteSize(), "a section is too long for what it declares");
    }
}
