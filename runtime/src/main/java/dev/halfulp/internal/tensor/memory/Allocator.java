package dev.halfulp.internal.tensor.memory;

import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Memory;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Owns a device's allocations: holds them to the limits, and closes the back end after the last of them. */
final class Allocator {
    private final Backend backend;
    private final long limit;
    private final Lifetime lifetime;
    private final IdentityHashMap<Memory, Allocation> live = new IdentityHashMap<>();

    /** The sizes of the allocations that give way to others, oldest first. */
    private final LinkedHashMap<Memory, Long> caches = new LinkedHashMap<>();

    /** The bytes of the copies that a back end keeps of frozen memory. */
    private final IdentityHashMap<Memory, Long> copies = new IdentityHashMap<>();

    private long bytesInUse;

    Allocator(Backend backend, long limit) {
        this.backend = backend;
        this.limit = limit;
        this.lifetime = new Lifetime(backend::close);
    }

    synchronized Allocation allocate(long bytes) {
        while (!caches.isEmpty() && !hasRoomToSpare(bytes) && couldFit(bytes)) {
            evict();
        }
        while (true) {
            try {
                return register(() -> obtain(bytes), bytes);
            } catch (DeviceMemoryException e) {
                if (caches.isEmpty() || !couldFit(bytes)) {
                    throw e;
                }
                evict();
            }
        }
    }

    /** Memory that is taken only from what is spare, and is closed when another allocation needs its room. */
    synchronized Optional<Allocation> allocateCache(long bytes) {
        if (!hasRoomToSpare(bytes)) {
            return Optional.empty();
        }
        try {
            Allocation allocation = register(() -> obtain(bytes), bytes);
            caches.put(allocation.memory(), bytes);
            return Optional.of(allocation);
        } catch (DeviceMemoryException _) {
            return Optional.empty();
        }
    }

    private boolean hasRoomToSpare(long bytes) {
        return bytes <= limit - bytesInUse && backend.hasRoomToSpare(bytesInUse + bytes);
    }

    /** Whether there is any point in freeing the caches. */
    private boolean couldFit(long bytes) {
        long cached = caches.values().stream().mapToLong(Long::longValue).sum();
        return bytes <= Math.min(limit - (bytesInUse - cached), backend.maxBytes());
    }

    /** Closes the oldest cache, and waits for any call that is reading it. */
    private void evict() {
        Memory oldest = caches.firstEntry().getKey();
        Allocation allocation = live.get(oldest);
        allocation.lifetime().close();
        boolean interrupted = false;
        while (allocation.equals(live.get(oldest))) {
            try {
                wait();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Counts a copy of some memory, unless it would leave less than half of the limit. It cannot give way, as a cache does. */
    synchronized boolean grantCopy(Memory memory, long bytes) {
        if (bytes > limit / 2 - bytesInUse) {
            return false;
        }
        copies.merge(memory, bytes, Long::sum);
        bytesInUse += bytes;
        return true;
    }

    /** Takes in memory that belongs to the caller, and so counts towards no limit. */
    synchronized Allocation adopt(Memory memory) {
        return register(() -> memory, 0);
    }

    private Allocation register(Supplier<Memory> source, long bytes) {
        acquire();
        Memory memory;
        try {
            memory = source.get();
        } catch (RuntimeException | Error e) {
            lifetime.release();
            throw e;
        }
        var allocation = new Allocation(memory, new Lifetime(() -> free(memory, bytes)));
        live.put(memory, allocation);
        bytesInUse += bytes;
        return allocation;
    }

    /** Keeps the back end open until {@link #release}. */
    void acquire() {
        if (!lifetime.acquire()) {
            throw closed();
        }
    }

    void release() {
        lifetime.release();
    }

    private Memory obtain(long bytes) {
        try {
            if (bytes > limit - bytesInUse) {
                throw new DeviceMemoryException("its memory limit is " + limit + " bytes");
            }
            if (bytes > backend.maxBytes()) {
                throw new DeviceMemoryException("its largest buffer is " + backend.maxBytes() + " bytes");
            }
            return backend.allocate(Math.max(bytes, 1));
        } catch (DeviceMemoryException e) {
            throw new DeviceMemoryException(backend.name() + " has no room for " + bytes + " bytes beside the "
                    + bytesInUse + " in use: " + e.getMessage());
        }
    }

    private void free(Memory memory, long bytes) {
        try {
            memory.close();
        } finally {
            synchronized (this) {
                live.remove(memory);
                bytesInUse -= bytes + Objects.requireNonNullElse(copies.remove(memory), 0L);
                if (caches.remove(memory) != null) {
                    notifyAll();
                }
            }
            lifetime.release();
        }
    }

    synchronized long bytesInUse() {
        return bytesInUse;
    }

    void requireOpen() {
        if (lifetime.isClosed()) {
            throw closed();
        }
    }

    private IllegalStateException closed() {
        return new IllegalStateException("device " + backend.name() + " is closed");
    }

    void close() {
        List<Allocation> remaining;
        synchronized (this) {
            lifetime.close();
            remaining = List.copyOf(live.values());
        }
        remaining.forEach(allocation -> allocation.lifetime().close());
    }
}
