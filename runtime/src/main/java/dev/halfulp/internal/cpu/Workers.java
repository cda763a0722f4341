package dev.halfulp.internal.cpu;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;

/** Shares numbered jobs between the calling thread and a pool. The caller never waits for a pool thread to start. */
final class Workers implements AutoCloseable {
    private final int helpers;
    private final ThreadPoolExecutor pool;

    Workers(int threads) {
        helpers = threads - 1;
        int size = Math.max(helpers, 1);
        ThreadFactory factory =
                Thread.ofPlatform().daemon().name("halfulp-cpu-", 1).factory();
        // A request for help that finds the queue full is dropped, and its caller does more itself.
        var queue = new LinkedBlockingQueue<Runnable>(size);
        pool = new ThreadPoolExecutor(
                size, size, 10, TimeUnit.SECONDS, queue, factory, new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
    }

    boolean hasHelpers() {
        return helpers > 0;
    }

    /** Runs every job, and returns when all have ended, even if interrupted: they use the caller's buffers. */
    void run(int jobs, IntConsumer job) {
        var next = new AtomicLong();
        var finished = new Semaphore(0);
        var failure = new AtomicReference<Throwable>();
        Runnable work = () -> {
            int done = 0;
            for (long index; (index = next.getAndIncrement()) < jobs; done++) {
                try {
                    job.accept((int) index);
                } catch (RuntimeException | Error e) {
                    failure.compareAndSet(null, e);
                }
            }
            finished.release(done);
        };
        for (int i = 0; i < Math.min(helpers, jobs - 1); i++) {
            pool.execute(work);
        }
        work.run();
        finished.acquireUninterruptibly(jobs);
        if (failure.get() instanceof RuntimeException e) {
            throw e;
        } else if (failure.get() instanceof Error e) {
            throw e;
        }
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}
