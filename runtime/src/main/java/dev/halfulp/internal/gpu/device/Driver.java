package dev.halfulp.internal.gpu.device;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The thin layer over a vendor's API. Any thread may call it, but only one at a time compiles. Failures are {@link
 * dev.halfulp.DeviceException}s.
 */
public interface Driver extends AutoCloseable {
    /** What an operation in f64 counts towards {@link #maxWork}. */
    int COST_OF_F64 = 16;

    String name();

    String description();

    Dialect dialect();

    Wave wave();

    /** The size of the largest allocation. */
    long maxBytes();

    /**
     * The most work of one launch, in f32 operations. A display's watchdog ends a launch after two
     * seconds, and a GPU of 0.1 TFLOP/s takes a third of a second for this.
     */
    default long maxWork() {
        return 1L << 35;
    }

    /** Allocates memory that is aligned to 16 bytes. */
    Resource allocate(long bytes);

    Resource compile(Program program);

    Queue newQueue();

    /** Joins some launches, so that a vendor's API that has graphs can start them all with one call. */
    default Graph graph(List<Launch> launches) {
        return queue -> launches.forEach(launch -> launch.on(queue, false));
    }

    /** Does some work that may make many calls, so that what the vendor's API needs around each is done once. */
    default <T> T enter(Supplier<T> work) {
        return work.get();
    }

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

    /** The arguments of {@link Queue#launch}. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Launch(Resource program, int groups, List<Resource> pointers, long[] words) {
        long on(Queue queue, boolean timed) {
            return queue.launch(program, groups, pointers, words, timed);
        }
    }

    /** Launches that run in order. Their programs and memory outlive it. */
    @FunctionalInterface
    interface Graph extends Resource {
        void launch(Queue queue);

        @Override
        default void close() {}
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

        /** Makes later work wait, on the device, for all that is on another queue now. That one's thread may be using it. */
        void follow(Queue other);

        /** The source may change as soon as this returns. */
        void write(Resource memory, long offset, MemorySegment source);

        /** The target is filled by the time that {@link #finish} returns. */
        void read(Resource memory, long offset, MemorySegment target);

        /** Waits for all that is queued, and throws if any of it has failed. Either way, the queue is empty afterwards. */
        void finish();
    }
}
