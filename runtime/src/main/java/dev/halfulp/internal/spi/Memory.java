package dev.halfulp.internal.spi;

import java.lang.foreign.MemorySegment;
import java.util.function.LongPredicate;

/** An allocation on a device. Offsets and sizes are in bytes. */
public interface Memory extends AutoCloseable {
    /** Sets the first bytes to zero. */
    void clear(long bytes);

    void write(long offset, MemorySegment source);

    void read(long offset, MemorySegment target);

    /**
     * Promises that the contents will not change again, so that a back end may keep them in other layouts too.
     *
     * @param room is asked for the bytes of each such copy, and counts those that it grants until the memory is closed
     */
    default void freeze(LongPredicate room) {}

    /**
     * Queues a read. Within a {@link Backend#batch}, the target may be filled as late as {@link Backend#finish} or the
     * batch's end.
     */
    default void readLater(long offset, MemorySegment target) {
        read(offset, target);
    }

    @Override
    void close();
}
