package dev.halfulp.internal.spark;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Resources that are opened once for all their users, and closed when they have had none for a while. */
final class SharedPool {
    private static final System.Logger LOG = System.getLogger(SharedPool.class.getName());

    private final Map<Object, Entry> entries = new HashMap<>();
    private final ScheduledThreadPoolExecutor closer = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("halfulp-spark-closer").factory());

    SharedPool() {
        closer.setRemoveOnCancelPolicy(true);
        closer.setKeepAliveTime(10, TimeUnit.SECONDS);
        closer.allowCoreThreadTimeOut(true);
    }

    /** One use of a resource, which must be released once. */
    interface Lease {
        /** The resource, which the first caller opens while the others wait. If that fails, the next one tries. */
        AutoCloseable get(Supplier<? extends AutoCloseable> opener);

        void release();
    }

    synchronized Lease lease(Object key, Duration keepAlive) {
        Entry entry = entries.computeIfAbsent(key, Entry::new);
        entry.users++;
        entry.keepAlive = keepAlive;
        if (entry.closing != null) {
            entry.closing.cancel(false);
        }
        return entry;
    }

    /** The resources that are open. */
    synchronized List<AutoCloseable> open() {
        return entries.values().stream()
                .map(entry -> entry.resource)
                .filter(resource -> resource != null)
                .toList();
    }

    private final class Entry implements Lease {
        private final Object key;
        private volatile AutoCloseable resource;

        // The pool's lock guards these. The entry's own is held only for opening, which may take long.
        private int users;
        private Duration keepAlive;
        private Future<?> closing;

        Entry(Object key) {
            this.key = key;
        }

        @Override
        public synchronized AutoCloseable get(Supplier<? extends AutoCloseable> opener) {
            if (resource == null) {
                resource = opener.get();
            }
            return resource;
        }

        @Override
        public void release() {
            synchronized (SharedPool.this) {
                if (--users == 0) {
                    closing = closer.schedule(this::closeIfIdle, keepAlive.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
        }

        /** The memory is free by the time that another user can open the resource again. */
        private void closeIfIdle() {
            synchronized (SharedPool.this) {
                if (users == 0 && entries.remove(key, this) && resource != null) {
                    try {
                        resource.close();
                    } catch (Exception e) {
                        LOG.log(System.Logger.Level.WARNING, "cannot close " + resource, e);
                    }
                }
            }
        }
    }
}
