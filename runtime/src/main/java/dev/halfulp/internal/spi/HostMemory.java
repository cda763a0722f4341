package dev.halfulp.internal.spi;

import dev.halfulp.DeviceMemoryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;

/** Memory of the devices that compute on the host. It is off the heap, so that it can exceed 2 GiB and be aligned. */
public final class HostMemory implements Memory {
    /** A cache line, and the widest vector. */
    public static final int ALIGNMENT = 64;

    /** Larger requests are refused without asking the system, which might grant them and fail on first touch. */
    public static final long MAX_BYTES = 1L << 46;

    private static final int PAGE = 4096;
    private static final AtomicInteger COUNT = new AtomicInteger();

    private final MemorySegment segment;
    private final Runnable release;

    /** Takes native memory, and what to do with it on closing. */
    public HostMemory(MemorySegment segment, Runnable release) {
        this.segment = segment;
        this.release = release;
    }

    /** Memory that goes back to the system as soon as it is closed. */
    @SuppressWarnings("MustBeClosedChecker") // Closing the memory closes the arena.
    public static HostMemory of(long bytes) {
        Arena arena = Arena.ofShared();
        // Large blocks all start alike within a page, and a load waits for any store whose address has the same low 12
        // bits.
        int skew = Math.floorMod(COUNT.getAndIncrement() * 17 * ALIGNMENT, PAGE);
        return new HostMemory(allocate(arena, bytes + skew).asSlice(skew), arena::close);
    }

    public static MemorySegment allocate(Arena arena, long bytes) {
        try {
            return arena.allocate(bytes, ALIGNMENT);
        } catch (OutOfMemoryError e) {
            throw new DeviceMemoryException("the host cannot allocate " + bytes + " bytes");
        }
    }

    public MemorySegment segment() {
        return segment;
    }

    @Override
    public void clear(long bytes) {
        segment.asSlice(0, bytes).fill((byte) 0);
    }

    @Override
    public void write(long offset, MemorySegment source) {
        MemorySegment.copy(source, 0, segment, offset, source.byteSize());
    }

    @Override
    public void read(long offset, MemorySegment target) {
        MemorySegment.copy(segment, offset, target, 0, target.byteSize());
    }

    @Override
    public void close() {
        release.run();
    }
}
