package dev.halfulp.internal.bench;

import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** Runs work until the JIT has done with it. Vector code is far slower before, and may even give other bits. */
public final class WarmUp {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(20);

    /** A pass asks for each further form of its loop only once the one before runs. */
    private static final int CALM_ROUNDS = 3;

    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    private WarmUp() {}

    /** Warms work on some number of elements. Vector code that is not compiled yet gives itself away by allocating, here or on the thread that warms it. */
    public static void of(Runnable work, long elements) {
        long calls = Math.clamp((1 << 22) / elements, 1, 1 << 13);
        long start = System.nanoTime();
        for (int calm = 0; calm < CALM_ROUNDS && System.nanoTime() - start < PATIENCE_NANOS; ) {
            long before = THREADS.getTotalThreadAllocatedBytes();
            for (long call = 0; call < calls; call++) {
                work.run();
            }
            boolean boxing = THREADS.getTotalThreadAllocatedBytes() - before > calls * (2048 + elements);
            calm = boxing ? 0 : calm + 1;
        }
    }

    /** All that this thread has allocated. */
    public static long allocatedBytes() {
        return THREADS.getCurrentThreadAllocatedBytes();
    }
}
