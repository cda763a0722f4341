package dev.halfulp.internal.gpu.device;

import dev.halfulp.DeviceMemoryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Keeps freed device memory for reuse, because a driver's own allocation and release take far longer than a launch. */
final class MemoryPool {
    private static final long SMALLEST = 256;
    private static final int MAX_IDLE_BLOCKS = 256;

    /**
     * A driver's allocation and its size.
     *
     * @param users each queue that has unfinished work on it, and whether any of that writes
     */
    record Block(Driver.Resource memory, long bytes, Map<Driver.Queue, Boolean> users) {
        Block(Driver.Resource memory, long bytes) {
            this(memory, bytes, new ConcurrentHashMap<>());
        }
    }

    private final Driver driver;

    /** Oldest first. */
    private final List<Block> idle = new ArrayList<>();

    private long idleBytes;

    MemoryPool(Driver driver) {
        this.driver = driver;
    }

    /** Eight sizes to each power of two, so that near sizes share blocks and little is wasted. */
    long blockSize(long bytes) {
        long step = Math.max(SMALLEST, Long.highestOneBit(bytes) / 8);
        return Math.min(Math.max(Math.ceilDiv(bytes, step), 1) * step, Math.max(driver.maxBytes(), bytes));
    }

    synchronized Block take(long bytes) {
        if (bytes > driver.maxBytes()) {
            throw new DeviceMemoryException(
                    "its largest allocation is " + driver.maxBytes() + " bytes, and " + bytes + " are needed");
        }
        long size = blockSize(bytes);
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (idle.get(i).bytes() == size) {
                idleBytes -= size;
                return idle.remove(i);
            }
        }
        try {
            return new Block(driver.allocate(size), size);
        } catch (DeviceMemoryException e) {
            drain();
        }
        try {
            return new Block(driver.allocate(bytes), bytes);
        } catch (DeviceMemoryException e) {
            throw new DeviceMemoryException(e.getMessage() + " for " + bytes + " bytes");
        }
    }

    /** Does work for which the driver needs memory of its own, and gives up the idle blocks if it finds none. */
    <T> T makingRoom(Supplier<T> work) {
        try {
            return work.get();
        } catch (DeviceMemoryException e) {
            drain();
            return work.get();
        }
    }

    synchronized void give(Block block) {
        idle.add(block);
        idleBytes += block.bytes();
        while (idleBytes > driver.maxBytes() / 4 || idle.size() > MAX_IDLE_BLOCKS) {
            releaseOldest();
        }
    }

    synchronized void drain() {
        while (!idle.isEmpty()) {
            releaseOldest();
        }
    }

    private void releaseOldest() {
        Block block = idle.removeFirst();
        idleBytes -= block.bytes();
        block.memory().close();
    }
}
