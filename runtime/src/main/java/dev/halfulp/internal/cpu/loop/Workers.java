package dev.halfulp.internal.cpu.loop;

import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** Shares numbered jobs between the calling thread and a pool. The caller never waits for a pool thread to start. */
public final class Workers implements AutoCloseable {
    /** The scratch memory of this many callers is kept, besides that of the pool. */
    private static final int KEPT_FOR_CALLERS = 8;

    /** How long a thread spins before it sleeps. Waking it takes about as long, and one kernel often follows another at once. */
    private static final long SPIN_NANOS = 50_000;

    private static final long SLICE_NANOS = 2_000_000;

    /** Bound while a thread does its part of a {@link #share}, when the other threads are busy with theirs. */
    private static final ScopedValue<Boolean> ALONE = ScopedValue.newInstance();

    /** Work in numbered parts. */
    public interface Job {
        void run(int index, Scratch scratch);
    }

    /** Not constants, so that what is computed from them is computed on the thread at hand. */
    private static volatile double least = Double.MIN_VALUE;

    private static volatile double quarterUlp = 0x1p-54;

    private final Emitter emitter;
    private final int helpers;
    private final ThreadPoolExecutor pool;
    private final ArrayDeque<Scratch> idle = new ArrayDeque<>();
    private boolean closed;
    private volatile long lastYield = System.nanoTime();

    public Workers(int threads, Emitter emitter) {
        this.emitter = emitter;
        helpers = threads - 1;
        int size = Math.max(helpers, 1);
        ThreadFactory factory =
                Thread.ofPlatform().daemon().name("halfulp-cpu-", 1).factory();
        // A request for help that finds the queue full is dropped, and its caller does more itself.
        var queue = new LinkedBlockingQueue<Runnable>(size) {
            @Override
            public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
                for (long start = System.nanoTime(); isEmpty() && maySpin(start); ) {
                    Thread.onSpinWait();
                }
                return super.poll(timeout, unit);
            }
        };
        pool = new ThreadPoolExecutor(
                size, size, 10, TimeUnit.SECONDS, queue, factory, new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
    }

    /**
     * How many threads a job should be cut for. A virtual thread is told of at least two, so that any long job of its has several parts.
     */
    public int threads() {
        return helpers == 0 && Thread.currentThread().isVirtual() ? 2 : ALONE.isBound() ? 1 : helpers + 1;
    }

    /** Runs every part of a job, and returns when all have ended, even if interrupted: they use the caller's buffers. */
    public void run(int parts, Job job) {
        boolean virtual = Thread.currentThread().isVirtual();
        if (parts == 1 || (helpers == 0 && !virtual) || ALONE.isBound()) {
            for (int index = 0; index < parts; index++) {
                runPart(job, index);
            }
            if (virtual) {
                yieldNowAndThen();
            }
            return;
        }
        var shared = new Shared(parts, job);
        for (int i = 0; i < Math.min(helpers, parts - 1); i++) {
            pool.execute(shared);
        }
        if (virtual) {
            StandIns.POOL.execute(shared);
        } else {
            shared.run();
            for (long start = System.nanoTime(); shared.finished.availablePermits() < parts && maySpin(start); ) {
                Thread.onSpinWait();
            }
        }
        shared.finished.acquireUninterruptibly(parts);
        if (shared.failure instanceof RuntimeException e) {
            throw e;
        } else if (shared.failure instanceof Error e) {
            throw e;
        }
    }

    /** Runs some parts at once, each of which keeps any jobs of its own to its thread. */
    public void share(int parts, IntConsumer part) {
        run(parts, (index, _) -> ScopedValue.where(ALONE, true).run(() -> part.accept(index)));
    }

    /** A job of one part is too short to hand over, but a run of many would hold a carrier for as long as a large one. */
    private void yieldNowAndThen() {
        long now = System.nanoTime();
        if (now - lastYield > SLICE_NANOS) {
            lastYield = now;
            LockSupport.parkNanos(1);
        }
    }

    private static boolean maySpin(long start) {
        return System.nanoTime() - start < SPIN_NANOS;
    }

    private void runPart(Job job, int index) {
        Scratch scratch = take();
        try {
            if (hasStandardArithmetic()) {
                job.run(index, scratch);
            } else {
                emitter.withStandardArithmetic(() -> job.run(index, scratch));
            }
        } finally {
            give(scratch);
        }
    }

    private static boolean hasStandardArithmetic() {
        return Double.doubleToRawLongBits(least + least) == 2 && 1 + quarterUlp == 1 && 1 + 3 * quarterUlp > 1;
    }

    public synchronized Scratch take() {
        return idle.isEmpty() ? new Scratch() : idle.pop();
    }

    public void give(Scratch scratch) {
        scratch.trim();
        synchronized (this) {
            if (!closed && idle.size() < helpers + KEPT_FOR_CALLERS) {
                idle.push(scratch);
                return;
            }
        }
        scratch.close();
    }

    @Override
    public synchronized void close() {
        closed = true;
        pool.shutdown();
        while (!idle.isEmpty()) {
            idle.pop().close();
        }
    }

    /** Platform threads that do the share of virtual ones, whose carriers are then free. They start as they are needed. */
    private static final class StandIns {
        static final Executor POOL = new ForkJoinPool(8 * Runtime.getRuntime().availableProcessors());
    }

    private final class Shared implements Runnable {
        private final int parts;
        private final Job job;
        private final AtomicLong next = new AtomicLong();
        private final Semaphore finished = new Semaphore(0);
        private volatile Throwable failure;

        Shared(int parts, Job job) {
            this.parts = parts;
            this.job = job;
        }

        @Override
        public void run() {
            int done = 0;
            for (long index; (index = next.getAndIncrement()) < parts; done++) {
                try {
                    runPart(job, (int) index);
                } catch (RuntimeException | Error e) {
                    failure = e;
                }
            }
            finished.release(done);
        }
    }
}
