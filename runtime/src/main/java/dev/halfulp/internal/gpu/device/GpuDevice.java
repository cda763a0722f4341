package dev.halfulp.internal.gpu.device;

import dev.halfulp.DeviceLostException;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Recording;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A device behind a {@link Driver}. The work of a call goes to a queue of its own as one {@link Batch}, so the host waits only
 * for results, and threads that share the device wait for each other only where one's work needs the other's.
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
    private final Set<Recorded> recordings = ConcurrentHashMap.newKeySet();
    private volatile String lostBecause;

    private record Compiled(Driver.Resource program, boolean wordsInMemory, Set<Integer> written) {}

    protected GpuDevice(Driver driver) {
        this.driver = driver;
        this.pool = new MemoryPool(driver);
        this.queues = new Queues(driver);
    }

    public Driver driver() {
        return driver;
    }

    /** The dialect for products of integers: the driver's, without the matrix unit if that has failed its probe. */
    public abstract Dialect integerDialect();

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

    /**
     * Takes a block from the pool. If there is no room, it waits for the batch, which frees the blocks closed within
     * it.
     */
    private MemoryPool.Block take(long bytes, Batch batch) {
        try {
            return pool.take(bytes);
        } catch (DeviceMemoryException e) {
            if (!batch.hasSpareMemory() || batch.recorder != null) {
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
                var uses = new ArrayList<MemoryUse>(pointers.size() + 1);
                for (Memory memory : pointers) {
                    uses.add(use(memory, compiled.value.written().contains(uses.size())));
                }
                if (inMemory) {
                    uses.add(use(ofWords, false));
                }
                submit(
                        batch,
                        uses,
                        new Driver.Launch(
                                compiled.value.program(),
                                groups,
                                uses.stream()
                                        .map(use -> use.block().value.memory())
                                        .toList(),
                                inMemory ? new long[0] : words.clone()));
            }
        });
    }

    private static void submit(Batch batch, List<MemoryUse> uses, Driver.Launch launch) {
        if (batch.recorder == null) {
            batch.submit(uses, queue -> batch.deviceNanos += launch.on(queue, batch.timing));
        } else {
            uses.forEach(use -> batch.hold(use.block()));
            batch.recorder.addLaunch(uses, launch);
        }
    }

    private static MemoryUse use(Memory memory, boolean writes) {
        return new MemoryUse(((PooledMemory) memory).block, writes);
    }

    private Counted<Compiled> compile(Program program, int pointers) {
        compiling.lock();
        try {
            boolean wordsInMemory =
                    program.pointers() > pointers && !driver.dialect().fixedArguments();
            return new Counted<>(
                    new Compiled(
                            pool.makingRoom(() -> driver.compile(program)), wordsInMemory, program.writtenPointers()),
                    compiled -> compiled.program().close());
        } finally {
            compiling.unlock();
        }
    }

    /** New memory with a copy of some values. A recording sends them once, and not at each replay. */
    public Memory upload(MemorySegment values) {
        return within(batch -> {
            long bytes = Math.max(values.byteSize(), 1);
            var memory = batch.recorder == null ? (PooledMemory) allocate(bytes) : constant(bytes, batch.recorder);
            try {
                memory.write(batch, 0, values);
                return memory;
            } catch (RuntimeException e) {
                memory.close();
                throw e;
            }
        });
    }

    private PooledMemory constant(long bytes, Recorder recorder) {
        var block = new Counted<>(pool.take(bytes), pool::give);
        recorder.addConstant(block);
        return new PooledMemory(block);
    }

    /** Queues a read. The action runs once the target is filled, at the latest when the batch ends. */
    public void readLater(Memory memory, MemorySegment target, Runnable action) {
        unrecorded(batch -> {
            memory.readLater(0, target);
            batch.whenRead(target.byteSize(), action);
        });
    }

    @Override
    public void finish() {
        unrecorded(Batch::finish);
    }

    @Override
    public Recording record(Runnable work) {
        var recorder = new Recorder(launches -> pool.makingRoom(() -> driver.graph(launches)));
        try {
            List<MemoryUse> uses = inNewBatch(batch -> {
                batch.recorder = recorder;
                work.run();
                return recorder.end(batch.held());
            });
            var recorded = new Recorded(work, uses, new Counted<>(recorder, Recorder::close));
            recordings.add(recorded);
            return recorded;
        } catch (Recorder.NotReplayable _) {
            recorder.close();
            return () -> inBatch(work);
        } catch (RuntimeException | Error e) {
            recorder.close();
            throw e;
        }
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
        return current.isBound() && lostBecause == null ? work.apply(current.get()) : inNewBatch(work);
    }

    private <T> T inNewBatch(Function<Batch, T> work) {
        if (lostBecause != null) {
            throw new DeviceLostException(lostBecause);
        }
        try {
            return driver.enter(() -> {
                try (var batch = new Batch(queues)) {
                    return ScopedValue.where(current, batch).call(() -> work.apply(batch));
                }
            });
        } catch (DeviceLostException e) {
            lostBecause = e.getMessage();
            throw e;
        }
    }

    /** Does some work that is no part of the caller's batch or recording, and waits for it. */
    public <T> T apart(Supplier<T> work) {
        return inNewBatch(_ -> work.get());
    }

    /** Runs some work that has no result in a {@link #batch}. */
    public void inBatch(Runnable work) {
        queue(_ -> work.run());
    }

    private void queue(Consumer<Batch> work) {
        within(batch -> {
            work.accept(batch);
            return null;
        });
    }

    /** Queues a transfer or a wait, which no recording can hold. */
    private void unrecorded(Consumer<Batch> work) {
        queue(batch -> {
            if (batch.recorder != null) {
                throw new Recorder.NotReplayable();
            }
            work.accept(batch);
        });
    }

    @Override
    public void close() {
        recordings.forEach(Recorded::close);
        programs.clear();
        pool.drain();
        queues.close();
        driver.close();
    }

    private final class Recorded implements Recording {
        private final Runnable work;
        private final List<MemoryUse> uses;
        private final Counted<Recorder> steps;

        Recorded(Runnable work, List<MemoryUse> uses, Counted<Recorder> steps) {
            this.work = work;
            this.uses = uses;
            this.steps = steps;
        }

        /**
         * Replays the recorded steps. While launches are being timed or recorded again, it runs the original work
         * instead.
         */
        @Override
        public void replay() {
            queue(batch -> {
                if (!recordings.contains(this) || !batch.hold(steps)) {
                    throw new IllegalStateException("the recording is closed");
                } else if (batch.timing || batch.recorder != null) {
                    work.run();
                } else {
                    batch.submit(uses, steps.value::replay);
                }
            });
        }

        @Override
        public void close() {
            if (recordings.remove(this)) {
                steps.release();
            }
        }
    }

    private final class PooledMemory implements Memory {
        private final Counted<MemoryPool.Block> block;

        PooledMemory(Counted<MemoryPool.Block> block) {
            this.block = block;
        }

        @Override
        public void clear(long bytes) {
            queue(batch -> {
                Driver.Graph step = queue -> queue.clear(block.value.memory(), bytes);
                if (batch.recorder == null) {
                    batch.submit(List.of(use(this, true)), step::launch);
                } else {
                    batch.hold(block);
                    batch.recorder.addStep(use(this, true), step);
                }
            });
        }

        @Override
        public void write(long offset, MemorySegment source) {
            unrecorded(batch -> write(batch, offset, source));
        }

        void write(Batch batch, long offset, MemorySegment source) {
            batch.submit(List.of(use(this, true)), queue -> queue.write(block.value.memory(), offset, source));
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
            unrecorded(batch ->
                    batch.submit(List.of(use(this, false)), queue -> queue.read(block.value.memory(), offset, target)));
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
