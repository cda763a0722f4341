package dev.halfulp.internal.tensor.memory;

import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.spi.Backend;
import java.util.function.Supplier;

/** An open device: its back end and its memory. */
public final class Engine implements AutoCloseable {
    public final Workspaces workspaces = new Workspaces(this);

    final Allocator allocator;

    private final Backend backend;
    private final long memoryLimit;

    /** Takes the back end over, and closes it after the last of its allocations. */
    public Engine(Backend backend, long memoryLimit) {
        this.backend = backend;
        this.memoryLimit = memoryLimit;
        this.allocator = new Allocator(backend, memoryLimit);
    }

    public Backend backend() {
        return backend;
    }

    public long memoryLimit() {
        return memoryLimit;
    }

    /** Idle workspaces do not count, since they give way to anything else. */
    public long bytesInUse() {
        return Math.max(allocator.bytesInUse() - workspaces.idleBytes(), 0);
    }

    Allocation allocate(long bytes) {
        if (bytes > memoryLimit - allocator.bytesInUse()) {
            workspaces.closeIdle();
        }
        while (true) {
            try {
                return allocator.allocate(bytes);
            } catch (DeviceMemoryException e) {
                if (!workspaces.closeIdle()) {
                    throw e;
                }
            }
        }
    }

    /** Does some work as a {@link Backend#batch}. The back end stays open until that has ended. */
    public <T> T batch(Supplier<T> work) {
        allocator.acquire();
        try {
            return backend.batch(work);
        } finally {
            allocator.release();
        }
    }

    public void runBatch(Runnable work) {
        batch(() -> {
            work.run();
            return null;
        });
    }

    @Override
    public void close() {
        workspaces.close();
        allocator.close();
    }
}
