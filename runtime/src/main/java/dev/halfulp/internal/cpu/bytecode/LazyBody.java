package dev.halfulp.internal.cpu.bytecode;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Vector code that is used only once the JIT has compiled it. Until then the Vector API boxes every value and is far slower
 * than scalar code, so the caller runs that, and the {@link Warmer} exercises the code in the background.
 */
final class LazyBody {
    /** Work below this many elements in all is not worth a compilation. */
    private static final int THRESHOLD = 1 << 18;

    final Supplier<Body> generator;

    /** Makes a frame to warm the code on, with every array in some zeros; the code runs on a count and on twice that. */
    final Function<MemorySegment, Frame> madeUpFrame;

    final int warmUpCount;
    private final Warmer warmer;
    private final AtomicLong demand = new AtomicLong();
    private volatile Body ready;

    LazyBody(Warmer warmer, Supplier<Body> generator, Function<MemorySegment, Frame> madeUpFrame, int warmUpCount) {
        this.warmer = warmer;
        this.generator = generator;
        this.madeUpFrame = madeUpFrame;
        this.warmUpCount = warmUpCount;
    }

    /** The code, or null if the caller is to do these elements in scalar code. */
    Body forElements(long count) {
        Body body = ready;
        return body != null ? body : request(count);
    }

    void setReady(Body body) {
        ready = body;
    }

    private Body request(long count) {
        if (warmer.eager) {
            ready = generator.get();
        } else if (demand.get() < THRESHOLD) {
            long before = demand.getAndAdd(count);
            if (before < THRESHOLD && before + count >= THRESHOLD && !warmer.submit(this)) {
                demand.set(0);
            }
        }
        return ready;
    }
}
