package dev.halfulp.internal.gpu.device;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * The thin layer over a vendor's API. Any thread may call it, but only one at a time compiles. Failures are {@link
 * dev.halfulp.DeviceException}s.
 */
public interface Driver extends AutoCloseable {
    String name();

    String description();

    Dialect dialect();

    Wave wave();

    /** The size of the largest allocation. */
    long maxBytes();

    /** Allocates memory that is aligned to 16 bytes. */
    Resource allocate(long bytes);

    Resource compile(Program program);

    Queue newQueue();

    /** A function of the framework behind this driver, for benchmarks to compare with, if it has its own. */
    default Optional<FrameworkFunction> frameworkFunction(String name) {
        return Optional.empty();
    }

    @Override
    void close();

    /** Memory or a compiled program. It is never closed while queued work needs it. */
    interface Resource extends AutoCloseable {
        @Override
        void close();
    }

    /** Work that runs in order, perhaps later. One thread at a time uses a queue. Offsets and sizes are in bytes. */
    interface Queue extends Resource {
        /**
         * Runs a program. Where the dialect's arguments are fixed, the driver puts the words behind the last pointer.
         *
         * @param timed whether to wait for it, and give the nanoseconds between device events around it
         */
        long launch(Resource program, int groups, List<Resource> pointers, long[] words, boolean timed);

        void clear(Resource memory, long bytes);

        /** The source may change as soon as this returns. */
        void write(Resource memory, long offset, MemorySegment source);

        /** The target is filled by the time that {@link #finish} returns. */
        void read(Resource memory, long offset, MemorySegment target);

        /** Waits for all that is queued, and throws if any of it has failed. Either way, the queue is empty afterwards. */
        void finish();
    }
}
