package dev.halfulp.internal.cpu;

import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Runs new vector loops on made-up data, on one background thread, until the JIT has compiled them. */
final class Warmer {
    /** A loop that still boxes when the process has computed for this long has no vector instructions here, and stays scalar. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** The JIT may leave a box in a loop, and never look at it again. So a fresh copy joins in after this long. */
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** Enough calls to pass the JIT's thresholds. After them the warmer sleeps between bursts. */
    private static final int BUSY_CALLS = 600;

    private static final int BURST = 64;
    private static final int MAX_PENDING = 64;

    private static final AtomicInteger PENDING = new AtomicInteger();
    private static final AtomicInteger GIVEN_UP = new AtomicInteger();
    private static final Executor THREAD = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("halfulp-warmer").factory());

    private Warmer() {}

    /** Queues a loop, to be run on the given count and on twice that, unless the queue is full. */
    static boolean submit(
            Supplier<Loop> generator, int shortest, int arrays, int scalars, Consumer<Loop> whenCompiled) {
        if (PENDING.getAndUpdate(pending -> Math.min(pending + 1, MAX_PENDING)) == MAX_PENDING) {
            return false;
        }
        THREAD.execute(() -> {
            try {
                warm(generator, madeUpFrame(arrays, scalars), shortest)
                        .ifPresentOrElse(whenCompiled, GIVEN_UP::incrementAndGet);
            } finally {
                PENDING.decrementAndGet();
            }
        });
        return true;
    }

    static boolean isBusy() {
        return PENDING.get() > 0;
    }

    static int givenUp() {
        return GIVEN_UP.get();
    }

    private static Frame madeUpFrame(int arrays, int scalars) {
        // Each array has room for a block of the widest panel of queries.
        var floats = new float[32 * Frame.TILE];
        MemorySegment zeros = Arena.ofAuto()
                .allocate((long) arrays * Frame.TILE_BYTES + (long) floats.length * Float.BYTES, HostMemory.ALIGNMENT);
        var frame = new Frame(arrays, scalars, new Staging());
        for (int array = 0; array < arrays; array++) {
            frame.widened[array] = floats;
            frame.segments[array] = zeros;
            frame.offsets[array] = (long) array * Frame.TILE_BYTES;
        }
        return frame;
    }

    /** Compiled vector code is told from any other by what it allocates: nothing. */
    private static Optional<Loop> warm(Supplier<Loop> generator, Frame frame, int shortest) {
        LongSupplier allocated = allocationCounter();
        var copies = new ArrayList<>(List.of(generator.get()));
        long began = System.nanoTime();
        long start = computedNanos();
        long spent = 0;
        for (int call = 0; spent < PATIENCE_NANOS; call++) {
            if (spent > RETRY_NANOS << (copies.size() - 1)) {
                copies.add(generator.get());
            }
            for (Loop loop : copies) {
                long before = allocated.getAsLong();
                // Lengths vary, so that the JIT assumes nothing about them.
                loop.run(frame, shortest << (call % 2));
                if (call >= BUSY_CALLS && allocated.getAsLong() == before) {
                    return Optional.of(loop);
                }
            }
            if (call >= BUSY_CALLS && call % BURST == 0) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
                long passed = System.nanoTime() - began;
                spent = passed < RETRY_NANOS ? passed : Math.min(passed, computedNanos() - start);
            }
        }
        return Optional.empty();
    }

    /** Under a CPU quota the clock runs on while the JIT stands still. */
    private static long computedNanos() {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .map(Duration::toNanos)
                .orElseGet(System::nanoTime);
    }

    /** Where the JVM cannot count, the count stands still and a loop is trusted after its busy calls. */
    private static LongSupplier allocationCounter() {
        if (ModuleLayer.boot().findModule("jdk.management").isPresent()
                && ManagementFactory.getThreadMXBean() instanceof com.sun.management.ThreadMXBean threads
                && threads.isThreadAllocatedMemorySupported()) {
            return threads::getCurrentThreadAllocatedBytes;
        }
        return () -> 0;
    }
}
