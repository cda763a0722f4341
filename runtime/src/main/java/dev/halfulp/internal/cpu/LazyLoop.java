package dev.halfulp.internal.cpu;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * A vector loop that is used only once the JIT has compiled it. Until then the Vector API boxes every value and is far
 * slower than scalar code, so the caller runs that, and the {@link Warmer} exercises the loop in the background.
 */
final class LazyLoop {
    /** Work below this many elements in all is not worth a compilation. */
    private static final int THRESHOLD = 1 << 18;

    private final Supplier<Loop> generator;
    private final int warmUpCount;
    private final int arrays;
    private final int scalars;
    private final boolean eager;
    private final AtomicLong demand = new AtomicLong();
    private volatile Loop ready;

    LazyLoop(Supplier<Loop> generator, int warmUpCount, int arrays, int scalars, boolean eager) {
        this.generator = generator;
        this.warmUpCount = warmUpCount;
        this.arrays = arrays;
        this.scalars = scalars;
        this.eager = eager;
    }

    /** The loop, or null if the caller is to do these elements in scalar code. */
    Loop forElements(int count) {
        Loop loop = ready;
        return loop != null ? loop : request(count);
    }

    private Loop request(int count) {
        if (eager) {
            ready = generator.get();
        } else if (demand.get() < THRESHOLD) {
            long before = demand.getAndAdd(count);
            if (before < THRESHOLD
                    && before + count >= THRESHOLD
                    && !Warmer.submit(generator, warmUpCount, arrays, scalars, loop -> ready = loop)) {
                demand.set(0);
            }
        }
        return ready;
    }
}
