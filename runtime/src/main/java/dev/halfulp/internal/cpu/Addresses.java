package dev.halfulp.internal.cpu;

import java.lang.foreign.MemorySegment;

/**
 * How vector loops reach memory. Through a segment of its own, each array costs a loop some forty instructions of checks
 * before it starts, which is much for a short row. Where the JVM allows native access, all go through one constant segment
 * instead, and the JIT drops every check. The API has checked the ranges by then, and holds the buffers open.
 */
final class Addresses {
    /** The segment in which an offset is an address, or null. Generated code reads this. */
    static final MemorySegment ALL = whole();

    /** Masking an address by this shows the JIT that it lies within that segment. */
    static final long MASK = (1L << 62) - 1;

    /** The class of every segment here. */
    static final Class<?> SEGMENT_CLASS = MemorySegment.NULL.getClass();

    private Addresses() {}

    @SuppressWarnings("restricted")
    private static MemorySegment whole() {
        return Addresses.class.getModule().isNativeAccessEnabled()
                ? MemorySegment.NULL.reinterpret(Long.MAX_VALUE)
                : null;
    }
}
