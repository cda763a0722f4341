package dev.halfulp.internal.simt;

import dev.halfulp.internal.spi.Memory;
import java.util.List;
import java.util.Optional;

/**
 * The thin layer over a vendor's API. It is called by one thread at a time, though not always the same one, and each call
 * blocks until its work is done. Failures are {@link dev.halfulp.DeviceException}s.
 */
public interface Driver extends AutoCloseable {
    String name();

    String description();

    Dialect dialect();

    Wave wave();

    /** The size of the largest allocation. */
    long maxBytes();

    /** Allocates memory that is aligned to 16 bytes. */
    Memory allocate(long bytes);

    Launcher compile(Program program);

    /** A function of the framework behind this driver, for benchmarks to compare with, if it has its own. */
    default Optional<FrameworkFunction> frameworkFunction(String name) {
        return Optional.empty();
    }

    @Override
    void close();

    /** A compiled program. */
    interface Launcher extends AutoCloseable {
        /**
         * Runs the program. Where the dialect's arguments are fixed, the driver puts the words behind the last pointer.
         *
         * @param timed whether the caller wants the device's time
         * @return the nanoseconds between device events around the run, if timed
         */
        long launch(int groups, List<Memory> pointers, long[] words, boolean timed);

        @Override
        void close();
    }
}
