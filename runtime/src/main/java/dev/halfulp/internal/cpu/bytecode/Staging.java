package dev.halfulp.internal.cpu.bytecode;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * One thread's copies of a tile's arrays, as the bits in short, int or long arrays. Scalar loops work on these: an
 * access to a segment is a deep stack of calls, which is slow to interpret and slow to compile.
 */
final class Staging {
    /** For each vector of a tile, a bit for each lane that the vector loop could not finish. */
    final short[] unfinished = new short[Frame.TILE / 2];

    /** Which elements have been gathered. */
    final int[] elements = new int[Frame.TILE];

    private Object[] copies = new Object[0];
    private Frame inner;

    /** The frame of a {@link RareCall}. */
    Frame inner() {
        if (inner == null) {
            inner = new Frame(0, 0, new Staging());
        }
        return inner;
    }

    /** The copy of one of a frame's arrays. Generated code calls this. */
    Object copy(int array, int elementBytes) {
        int index = 3 * array + elementBytes / Integer.BYTES;
        if (index >= copies.length) {
            copies = Arrays.copyOf(copies, index + 1);
        }
        if (copies[index] == null) {
            copies[index] = switch (elementBytes) {
                case Short.BYTES -> new short[Frame.TILE];
                case Integer.BYTES -> new int[Frame.TILE];
                default -> new long[Frame.TILE];
            };
        }
        return copies[index];
    }

    /** Copies a range of an array of the tile to the start of its copy. */
    Object read(Frame frame, int array, int bytes, int from, int count) {
        Object copy = copy(array, bytes);
        long offset = frame.offsets[array] + (long) from * bytes;
        MemorySegment.copy(frame.segments[array], layout(bytes), offset, copy, 0, count);
        return copy;
    }

    void write(Frame frame, int array, int bytes, int from, int count) {
        long offset = frame.offsets[array] + (long) from * bytes;
        MemorySegment.copy(copy(array, bytes), 0, frame.segments[array], layout(bytes), offset, count);
    }

    /** Copies the first few {@link #elements} of an array of the tile to the start of its copy. */
    void gather(Frame frame, int array, int bytes, int count) {
        Object copy = copy(array, bytes);
        MemorySegment segment = frame.segments[array];
        for (int i = 0; i < count; i++) {
            long offset = frame.offsets[array] + (long) elements[i] * bytes;
            switch (bytes) {
                case Short.BYTES -> ((short[]) copy)[i] = segment.get(JAVA_SHORT_UNALIGNED, offset);
                case Integer.BYTES -> ((int[]) copy)[i] = segment.get(JAVA_INT_UNALIGNED, offset);
                default -> ((long[]) copy)[i] = segment.get(JAVA_LONG_UNALIGNED, offset);
            }
        }
    }

    void scatter(Frame frame, int array, int bytes, int count) {
        Object copy = copy(array, bytes);
        MemorySegment segment = frame.segments[array];
        for (int i = 0; i < count; i++) {
            long offset = frame.offsets[array] + (long) elements[i] * bytes;
            switch (bytes) {
                case Short.BYTES -> segment.set(JAVA_SHORT_UNALIGNED, offset, ((short[]) copy)[i]);
                case Integer.BYTES -> segment.set(JAVA_INT_UNALIGNED, offset, ((int[]) copy)[i]);
                default -> segment.set(JAVA_LONG_UNALIGNED, offset, ((long[]) copy)[i]);
            }
        }
    }

    private static ValueLayout layout(int bytes) {
        return switch (bytes) {
            case Short.BYTES -> JAVA_SHORT_UNALIGNED;
            case Integer.BYTES -> JAVA_INT_UNALIGNED;
            default -> JAVA_LONG_UNALIGNED;
        };
    }
}
