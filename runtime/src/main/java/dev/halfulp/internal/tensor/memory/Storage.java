package dev.halfulp.internal.tensor.memory;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** A buffer of any type, integers included: a range of an allocation. */
public final class Storage implements AutoCloseable {
    public final Type type;

    /** The position of the first element in the allocation. */
    public final long offset;

    private final Engine engine;
    private final long length;

    private final Allocation allocation;

    /** The buffer that this is a view of, or null. */
    private final Storage parent;

    private volatile boolean closed;

    private Storage(Engine engine, Type type, long length, Allocation allocation, Storage parent, long offset) {
        this.engine = engine;
        this.type = type;
        this.length = length;
        this.allocation = allocation;
        this.parent = parent;
        this.offset = offset;
    }

    /** A buffer whose contents are undefined. */
    public static Storage empty(Engine engine, Type type, long length) {
        if (length < 0 || length > Long.MAX_VALUE / type.bytes()) {
            throw new IllegalArgumentException("a buffer cannot have " + length + " elements");
        }
        return new Storage(engine, type, length, engine.allocate(length * type.bytes()), null, 0);
    }

    /**
     * A buffer whose contents are undefined, if the device has room to spare. It is closed as soon as other buffers need the room,
     * so it is to be used only through {@link Pins#ofCache}.
     */
    public static Optional<Storage> cache(Engine engine, Type type, long length) {
        return engine.allocator
                .allocateCache(length * type.bytes())
                .map(allocation -> new Storage(engine, type, length, allocation, null, 0));
    }

    public static Storage zeros(Engine engine, Type type, long length) {
        return empty(engine, type, length).filledBy(memory -> memory.clear(length * type.bytes()));
    }

    public static Storage copyOf(Engine engine, Type type, MemorySegment values) {
        return empty(engine, type, values.byteSize() / type.bytes()).filledBy(memory -> memory.write(0, values));
    }

    /**
     * A buffer that is the segment itself, if the device can compute there. The segment must outlive it, and must not be
     * assigned to if it is read-only.
     */
    public static Optional<Storage> over(Engine engine, Type type, MemorySegment values) {
        if (!values.isNative() || values.byteSize() == 0 || values.address() % type.bytes() != 0) {
            return Optional.empty();
        }
        long length = values.byteSize() / type.bytes();
        return engine.backend()
                .borrow(values)
                .map(memory -> new Storage(engine, type, length, engine.allocator.adopt(memory), null, 0));
    }

    private Storage filledBy(Consumer<Memory> contents) {
        try {
            transfer(contents);
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public Engine engine() {
        return engine;
    }

    public long length() {
        return length;
    }

    public Storage slice(long from, long length) {
        requireOpen();
        Objects.checkFromIndexSize(from, length, length());
        return new Storage(engine, type, length, allocation, this, offset + from);
    }

    /** Copies the elements to a segment of their size. */
    public void read(MemorySegment target) {
        transfer(memory -> memory.read(offset * type.bytes(), target));
    }

    /** Queues a copy of the elements to a segment of their size, as {@link Memory#readLater} does. */
    public void readLater(MemorySegment target) {
        transfer(memory -> memory.readLater(offset * type.bytes(), target));
    }

    /** Replaces the elements with a segment of their size. */
    public void write(MemorySegment source) {
        transfer(memory -> memory.write(offset * type.bytes(), source));
    }

    /** Promises that nothing in the whole allocation will be written again. A product may then pack it once for all. */
    public Storage freeze() {
        transfer(memory -> memory.freeze(bytes -> engine.allocator.grantCopy(memory, bytes)));
        return this;
    }

    private void transfer(Consumer<Memory> action) {
        Memory memory = acquire();
        try {
            if (length() > 0) {
                action.accept(memory);
            }
        } finally {
            release();
        }
    }

    /** Keeps the memory alive until {@link #release}. */
    public Memory acquire() {
        requireOpen();
        if (!allocation.lifetime().acquire()) {
            throw closedError();
        }
        return allocation.memory();
    }

    Optional<Memory> tryAcquire() {
        return allocation.lifetime().acquire() ? Optional.of(allocation.memory()) : Optional.empty();
    }

    public void release() {
        allocation.lifetime().release();
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean overlaps(Storage other) {
        return allocation == other.allocation
                && Math.max(offset, other.offset) < Math.min(offset + length(), other.offset + other.length());
    }

    public void requireOpen() {
        engine().allocator.requireOpen();
        if (allocation.lifetime().isClosed()) {
            throw closedError();
        }
        // A loop that slices off piece after piece makes a long chain, which is walked only if it must be.
        for (Storage view = this; view != null && allocation.hasClosedView().get(); view = view.parent) {
            if (view.closed) {
                throw closedError();
            }
        }
    }

    private IllegalStateException closedError() {
        return new IllegalStateException("buffer " + this + " is closed");
    }

    @Override
    public void close() {
        closed = true;
        if (parent == null) {
            allocation.lifetime().close();
        } else {
            allocation.hasClosedView().set(true);
        }
    }

    @Override
    public String toString() {
        return type + "[" + length() + "] on " + engine().backend().name();
    }
}
