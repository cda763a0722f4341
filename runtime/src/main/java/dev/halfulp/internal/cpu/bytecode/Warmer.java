package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.spi.HostMemory;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Runs one device's new vector loops on made-up data, on one background thread, until the JIT has compiled them. */
final class Warmer implements AutoCloseable {
    /** A loop that still boxes when the process has computed for this long has no vector instructions here, and stays scalar. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** The JIT may leave a box in a loop, and never look at it again. So a fresh copy joins in after this long. */
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** Enough calls to pass the JIT's thresholds. After them the warmer sleeps between bursts. */
    private static final int BUSY_CALLS = 600;

    private static final int BURST = 64;
    private static final int MAX_PENDING = 64;

    /** Enough for a block of the widest panel. */
    private static final long MADE_UP_BYTES = 16L * Frame.TILE_BYTES;

    /** Whether vector code is to run without being warmed. */
    final boolean eager;

    private final AtomicInteger pending = new AtomicInteger();
    private final AtomicInteger givenUp = new AtomicInteger();
    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("halfulp-warmer").factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    Warmer(boolean eager) {
        this.eager = eager;
    }

    /** Queues a loop, unless the queue is full. */
    boolean submit(LazyBody lazy) {
        if (pending.getAndUpdate(count -> Math.min(count + 1, MAX_PENDING)) == MAX_PENDING) {
            return false;
        }
        thread.execute(() -> {
            try (HostMemory zeros = HostMemory.of(MADE_UP_BYTES)) {
                zeros.clear(MADE_UP_BYTES);
                warm(lazy.generator, lazy.madeUpFrame.apply(zeros.segment()), lazy.warmUpCount)
                        .ifPresentOrElse(lazy::setReady, givenUp::incrementAndGet);
            } finally {
                pending.decrementAndGet();
            }
        });
        return true;
    }

    boolean isBusy() {
        return pending.get() > 0 && !thread.isShutdown();
    }

    int givenUp() {
        return givenUp.get();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    /** Compiled vector code is told from any other by what it allocates: nothing. */
    private Optional<Body> warm(Supplier<Body> generator, Frame frame, int shortest) {
        LongSupplier allocated = allocationCounter();
        var copies = new ArrayList<>(List.of(generator.get()));
        long began = System.nanoTime();
        long start = computedNanos();
        long spent = 0;
        for (int call = 0; spent < PATIENCE_NANOS && !thread.isShutdown(); call++) {
            if (spent > RETRY_NANOS << (copies.size() - 1)) {
                copies.add(generator.get());
            }
            for (Body loop : copies) {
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
