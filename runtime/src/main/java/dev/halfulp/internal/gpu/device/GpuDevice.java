package dev.halfulp.internal.gpu.device;

import dev.halfulp.DeviceLostException;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A device behind a {@link Driver}. The work of a call goes to a queue of its own as one {@link Batch}, so the host waits only
 * for results, and threads that share the device do not wait for each other.
 */
public abstract class GpuDevice implements Backend {
    private static final int CACHED_PROGRAMS = 256;

    private final Driver driver;
    private final MemoryPool pool;
    private final Queues queues;
    private final ScopedValue<Batch> current = ScopedValue.newInstance();
    private final ReentrantLock compiling = new ReentrantLock();
    private final BoundedCache<Object, Counted<Compiled>> programs =
            new BoundedCache<>(CACHED_PROGRAMS, Counted::release);
    private volatile String lostBecause;

    private record Compiled(Driver.Resource program, boolean wordsInMemory) {}

    protected GpuDevice(Driver driver) {
        this.driver = driver;
        this.pool = new MemoryPool(driver);
        this.queues = new Queues(driver);
    }

    public Driver driver() {
        return driver;
    }

    @Override
    public String name() {
        return driver.name();
    }

    @Override
    public String description() {
        return driver.description();
    }

    @Override
    public long maxBytes() {
        return driver.maxBytes();
    }

    @Override
    public Memory allocate(long bytes) {
        return within(batch -> {
            Counted<MemoryPool.Block> spare = batch.reuse(pool.blockSize(bytes));
            return new PooledMemory(spare != null ? spare : new Counted<>(take(bytes, batch), pool::give));
        });
    }

    /** Memory that the batch has closed is free only once its work has run. */
    private MemoryPool.Block take(long bytes, Batch batch) {
        try {
            return pool.take(bytes);
        } catch (DeviceMemoryException e) {
            if (!batch.hasSpareMemory()) {
                throw e;
            }
            batch.finish();
            return pool.take(bytes);
        }
    }

    @Override
    public <T> T batch(Supplier<T> work) {
        return within(_ -> work.get());
    }

    /**
     * Runs a program on memory of this device.
     *
     * @param key what the compiled program is cached under; the source is asked for only if it is absent
     */
    public void launch(Object key, Supplier<Program> source, int groups, List<Memory> pointers, long... words) {
        queue(batch -> {
            Counted<Compiled> compiled;
            do {
                compiled = programs.get(key, _ -> compile(source.get(), pointers.size()));
            } while (!batch.hold(compiled));
            boolean inMemory = compiled.value.wordsInMemory();
            try (Memory ofWords = inMemory ? upload(MemorySegment.ofArray(words)) : null) {
                var all = new ArrayList<Driver.Resource>(pointers.size() + 1);
                for (Memory memory : pointers) {
                    all.add(((PooledMemory) memory).heldBy(batch));
                }
                if (inMemory) {
                    all.add(((PooledMemory) ofWords).heldBy(batch));
                }
                batch.deviceNanos += batch.queue()
                        .launch(compiled.value.program(), groups, all, inMemory ? new long[0] : words, batch.timing);
            }
        });
    }

    private Counted<Compiled> compile(Program program, int pointers) {
        compiling.lock();
        try {
            boolean wordsInMemory =
                    program.pointers() > pointers && !driver.dialect().fixedArguments();
            return new Counted<>(
                    new Compiled(pool.makingRoom(() -> driver.compile(program)), wordsInMemory),
                    compiled -> compiled.program().close());
        } finally {
            compiling.unlock();
        }
    }

    public Memory upload(MemorySegment values) {
        Memory memory = allocate(Math.max(values.byteSize(), 1));
        try {
            memory.write(0, values);
            return memory;
        } catch (RuntimeException e) {
            memory.close();
            throw e;
        }
    }

    /** Queues a read. The action runs once the target is filled, at the latest when the batch ends. */
    public void readLater(Memory memory, MemorySegment target, Runnable action) {
        queue(batch -> {
            batch.queue().read(((PooledMemory) memory).heldBy(batch), 0, target);
            batch.whenRead(target.byteSize(), action);
        });
    }

    @Override
    public void finish() {
        queue(Batch::finish);
    }

    /** The time that the kernels of some work take on the device, by its own events. */
    public long deviceNanos(Runnable work) {
        return within(batch -> {
            batch.timing = true;
            work.run();
            return batch.deviceNanos;
        });
    }

    /** Does some work in the caller's batch, or else in one of its own, which is waited for also if the work fails halfway. */
    private <T> T within(Function<Batch, T> work) {
        if (lostBecause != null) {
            throw new DeviceLostException(lostBecause);
        } else if (current.isBound()) {
            return work.apply(current.get());
        }
        try (var batch = new Batch(queues)) {
            return ScopedValue.where(current, batch).call(() -> work.apply(batch));
        } catch (DeviceLostException e) {
            lostBecause = e.getMessage();
            throw e;
        }
    }

    /** As {@link #batch}, for work with no result. */
    public void inBatch(Runnable work) {
        queue(_ -> work.run());
    }

    private void queue(Consumer<Batch> work) {
        within(batch -> {
            work.accept(batch);
            return null;
        });
    }

    @Override
    public void close() {
        programs.clear();
        pool.drain();
        queues.close();
        driver.close();
    }

    private final class PooledMemory implements Memory {
        private final Counted<MemoryPool.Block> block;

        PooledMemory(Counted<MemoryPool.Block> block) {
            this.block = block;
        }

        Driver.Resource heldBy(Batch batch) {
            batch.hold(block);
            return block.value.memory();
        }

        @Override
        public void clear(long bytes) {
            queue(batch -> batch.queue().clear(heldBy(batch), bytes));
        }

        @Override
        public void write(long offset, MemorySegment source) {
            queue(batch -> batch.queue().write(heldBy(batch), offset, source));
        }

        @Override
        public void read(long offset, MemorySegment target) {
            queue(batch -> {
                readLater(offset, target);
                batch.finish();
            });
        }

        @Override
        public void readLater(long offset, MemorySegment target) {
            queue(batch -> batch.queue().read(heldBy(batch), offset, target));
        }

        /** This is allowed on a lost device too. */
        @Override
        public void close() {
            block.release();
            if (current.isBound()) {
                current.get().closed(block);
            }
        }
    }
}
