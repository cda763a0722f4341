package dev.halfulp.simulator;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Allocations with unmapped gaps between them. New memory holds junk. */
final class AddressSpace {
    private static final long GAP = 1 << 20;

    private final NavigableMap<Long, ByteBuffer> blocks = new TreeMap<>();
    private long next = 1L << 40;
    private long bytesInUse;

    /** What is told of each access, or null. */
    Footprint watcher;

    long allocate(long bytes) {
        var contents = new byte[Math.toIntExact(bytes)];
        Arrays.fill(contents, (byte) 0xcd);
        long address = next;
        next += (bytes / GAP + 2) * GAP;
        blocks.put(address, ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN));
        bytesInUse += bytes;
        return address;
    }

    void free(long address) {
        ByteBuffer block = blocks.remove(address);
        if (block == null) {
            throw new Fault(Fault.INVALID_VALUE, "freeing what is not allocated");
        }
        bytesInUse -= block.capacity();
    }

    long bytesInUse() {
        return bytesInUse;
    }

    /** A range that lies within one allocation. */
    ByteBuffer range(long address, long bytes) {
        Map.Entry<Long, ByteBuffer> block = blocks.floorEntry(address);
        if (block == null || address - block.getKey() + bytes > block.getValue().capacity()) {
            throw new Fault(Fault.ILLEGAL_ADDRESS, "out-of-bounds access of " + bytes + " bytes");
        }
        return block.getValue()
                .slice((int) (address - block.getKey()), (int) bytes)
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** As {@link #range}, for a copy or a fill on a stream. */
    ByteBuffer watched(long address, long bytes, boolean writes) {
        ByteBuffer range = range(address, bytes);
        if (watcher != null) {
            watcher.add(blocks.floorKey(address), address, address + bytes, writes);
        }
        return range;
    }

    /** The range that one instruction reads. */
    ByteBuffer access(long address, int bytes) {
        return access(address, bytes, false);
    }

    /** The range of one instruction's access, which must be aligned to its whole size. */
    ByteBuffer access(long address, int bytes, boolean writes) {

        if (address % bytes != 0) {
            throw new Fault(Fault.MISALIGNED_ADDRESS, "misaligned access of " + bytes + " bytes");
        }
        return watched(address, bytes, writes);
    }
}
