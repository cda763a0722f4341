package dev.halfulp.internal.spi;

import dev.halfulp.DeviceMemoryException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** Memory of the devices that compute on the host. It is off the heap, so that it can exceed 2 GiB and be aligned. */
public final class HostMemory implements Memory {
    /** A cache line, and the widest vector. */
    public static final int ALIGNMENT = 64;

    /** The most that is ever asked for. */
    public static final long MAX_BYTES = 1L << 46;

    /** Up to this size, the machine is assumed to have room. Asking for its size would take too long for small jobs. */
    private static final long UNQUESTIONED_BYTES =
            Math.clamp(Runtime.getRuntime().maxMemory(), 1 << 27, 1 << 30);

    private static final Source JVM = (arena, bytes) -> arena.allocate(bytes, ALIGNMENT);
    private static final AtomicLong HELD = new AtomicLong();

    /**
     * Frozen memory may keep copies of up to this many times its size. A copy of f16 values is in f32, and is padded.
     */
    private static final int MOST_COPIES = 4;

    private static final int PAGE = 4096;
    private static final long SKEW = 25 * ALIGNMENT;
    private static final AtomicInteger COUNT = new AtomicInteger();

    private final MemorySegment segment;
    private final Runnable release;

    private final Source source;

    /** Copies in other layouts, and their bytes. It is null unless the memory is frozen. */
    private volatile Map<Object, MemorySegment> copies;

    private long copiedBytes;
    private LongPredicate grants;

    /** The blocks that hold the copies, and the unused end of the last block. */
    private List<HostMemory> blocks;

    private MemorySegment room = MemorySegment.NULL;

    /** Wraps native memory. {@code release} runs when it is closed. */
    public HostMemory(MemorySegment segment, Runnable release) {
        this(segment, JVM, release);
    }

    private HostMemory(MemorySegment segment, Source source, Runnable release) {
        this.segment = segment;
        this.source = source;
        this.release = release;
    }

    /** Where memory comes from. */
    public interface Source {
        /** At least a cache line's alignment, for as long as the arena is open. */
        MemorySegment allocate(Arena arena, long bytes);
    }

    /** Memory that goes back to the system as soon as it is closed. */
    public static HostMemory of(long bytes) {
        return of(bytes, JVM);
    }

    @SuppressWarnings("MustBeClosedChecker") // Closing the memory closes the arena.
    public static HostMemory of(long bytes, Source source) {
        long held = HELD.addAndGet(bytes);
        try {
            if (held > UNQUESTIONED_BYTES && held > Machine.BYTES) {
                throw new DeviceMemoryException("this machine or container has " + Machine.BYTES + " bytes in all");
            }
            Arena arena = Arena.ofShared();
            return new HostMemory(allocate(arena, bytes, source), source, () -> {
                arena.close();
                HELD.addAndGet(-bytes);
            });
        } catch (DeviceMemoryException e) {
            HELD.addAndGet(-bytes);
            throw e;
        }
    }

    /** Whether some bytes are at most half of the machine's. The heap and other programs need their share. */
    public static boolean isSpare(long bytes) {
        return bytes <= UNQUESTIONED_BYTES || bytes <= Machine.BYTES / 2;
    }

    /** The machine's memory and swap. The system lets a process allocate more, and kills it when it uses that. */
    private static final class Machine {
        static final long BYTES =
                ModuleLayer.boot().findModule("jdk.management").isPresent()
                                && ManagementFactory.getOperatingSystemMXBean()
                                        instanceof com.sun.management.OperatingSystemMXBean system
                        ? system.getTotalMemorySize() + Math.max(system.getTotalSwapSpaceSize(), 0)
                        : MAX_BYTES;
    }

    /**
     * Blocks of several pages start far apart within a page. They would otherwise start nearly alike, and a load waits for any
     * recent store whose address has the same low 12 bits.
     */
    private static MemorySegment allocate(Arena arena, long bytes, Source source) {
        try {
            if (bytes < 4 * PAGE) {
                return source.allocate(arena, bytes);
            }
            MemorySegment block = source.allocate(arena, bytes + PAGE);
            return block.asSlice(Math.floorMod(COUNT.getAndIncrement() * SKEW - block.address(), PAGE), bytes);
        } catch (OutOfMemoryError e) {
            throw new DeviceMemoryException("the host cannot allocate " + bytes + " bytes");
        }
    }

    /** Fills some bytes with their first few, by doubling. */
    public static void repeat(MemorySegment memory, long at, long period, long bytes) {
        for (long done = period; done < bytes; done *= 2) {
            MemorySegment.copy(memory, at, memory, at + done, Math.min(done, bytes - done));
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
    public synchronized void freeze(LongPredicate grants) {
        if (copies == null) {
            this.grants = grants;
            blocks = new ArrayList<>();
            copies = new HashMap<>();
        }
    }

    public boolean isFrozen() {
        return copies != null;
    }

    /**
     * A copy of frozen contents in another layout, which is made at its first use and closed with this memory. It is null if the
     * memory is not frozen, or if there is no room.
     *
     * @param layout what tells this copy from others
     */
    public synchronized MemorySegment copy(Object layout, long bytes, Consumer<MemorySegment> writer) {
        if (copies == null) {
            return null;
        }
        MemorySegment copy = copies.get(layout);
        if (copy == null) {
            long padded = Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
            if (copiedBytes + bytes > MOST_COPIES * segment.byteSize() || !makeRoom(padded)) {
                return null;
            }
            copy = room.asSlice(0, bytes);
            writer.accept(copy);
            copies.put(layout, copy);
            copiedBytes += bytes;
            room = room.asSlice(padded);
        }
        return copy;
    }

    /** Memory that holds many matrices gets large blocks for their copies, which may then lie on huge pages as it does. */
    private boolean makeRoom(long bytes) {
        if (room.byteSize() < bytes) {
            long size = Math.max(bytes, segment.byteSize() / 4);
            if (!grants.test(size)) {
                return false;
            }
            try {
                blocks.add(of(size, source));
            } catch (DeviceMemoryException _) {
                return false;
            }
            room = blocks.getLast().segment;
        }
        return true;
    }

    @Override
    public synchronized void close() {
        if (copies != null) {
            blocks.forEach(HostMemory::close);
            copies = null;
        }
        release.run();
    }
}
