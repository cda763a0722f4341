package dev.halfulp.internal.simt;

import dev.halfulp.DeviceLostException;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.BoundedCache;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import dev.halfulp.internal.spi.Scan;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A device behind a {@link Driver}. One lock orders all its work: a large kernel fills the card on its own. */
public final class GpuBackend implements Backend {
    private static final int CACHED_PROGRAMS = 256;

    private final Driver driver;
    private final MemoryPool pool;
    private final ReentrantLock lock = new ReentrantLock();
    private final BoundedCache<Object, Compiled> programs = new BoundedCache<>(CACHED_PROGRAMS, Compiled::close);

    /** Memory that launches use for their own ends, by purpose. */
    private final Map<String, Memory> scratch = new HashMap<>();

    private String lostBecause;
    private boolean timing;
    private long deviceNanos;

    private record Compiled(Driver.Launcher launcher, boolean wordsInMemory) {
        void close() {
            launcher.close();
        }
    }

    public GpuBackend(Driver driver) {
        this.driver = driver;
        this.pool = new MemoryPool(driver);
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
        return exclusively(() -> new PooledMemory(pool.take(bytes)));
    }

    @Override
    public Executable compile(Kernel kernel) {
        return new GpuExecutable(this, kernel);
    }

    @Override
    public Multiplier compile(Contraction contraction) {
        return new GpuProduct(this, contraction);
    }

    @Override
    public void scan(Scan scan) {
        try (var run = new GpuScan(this, scan)) {
            run.run();
        }
    }

    /**
     * Runs a program on memory of this device.
     *
     * @param key what the compiled program is cached under; the source is asked for only if it is absent
     */
    public void launch(Object key, Supplier<Program> source, int groups, List<Memory> pointers, long... words) {
        runExclusively(() -> {
            Compiled compiled = programs.get(key, _ -> {
                Program program = source.get();
                return new Compiled(
                        pool.makingRoom(() -> driver.compile(program)),
                        program.pointers() > pointers.size()
                                && !driver.dialect().fixedArguments());
            });
            var all = new ArrayList<>(pointers);
            if (compiled.wordsInMemory()) {
                all.add(scratch("words " + words.length, (long) words.length * Long.BYTES));
                all.getLast().write(0, MemorySegment.ofArray(words));
            }
            all.replaceAll(memory -> ((PooledMemory) memory).block.memory());
            long[] byValue = compiled.wordsInMemory() ? new long[0] : words;
            deviceNanos += compiled.launcher().launch(groups, all, byValue, timing);
        });
    }

    /** The time that the kernels of some work take on the device, by its own events. */
    public long deviceNanos(Runnable work) {
        return exclusively(() -> {
            timing = true;
            deviceNanos = 0;
            try {
                work.run();
            } finally {
                timing = false;
            }
            return deviceNanos;
        });
    }

    /** Memory that lives as long as the device. Use it only inside {@link #exclusively}. */
    Memory scratch(String purpose, long bytes) {
        return scratch.computeIfAbsent(purpose, _ -> allocate(bytes));
    }

    <T> T exclusively(Supplier<T> work) {
        lock.lock();
        try {
            if (lostBecause != null) {
                throw new DeviceLostException(lostBecause);
            }
            return work.get();
        } catch (DeviceLostException e) {
            lostBecause = e.getMessage();
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private void runExclusively(Runnable work) {
        exclusively(() -> {
            work.run();
            return null;
        });
    }

    /** Releasing is allowed on a lost device too. */
    private void release(Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        release(() -> {
            programs.clear();
            scratch.values().forEach(Memory::close);
            pool.drain();
            driver.close();
        });
    }

    private final class PooledMemory implements Memory {
        private final MemoryPool.Block block;

        PooledMemory(MemoryPool.Block block) {
            this.block = block;
        }

        @Override
        public void clear(long bytes) {
            runExclusively(() -> block.memory().clear(bytes));
        }

        @Override
        public void write(long offset, MemorySegment source) {
            runExclusively(() -> block.memory().write(offset, source));
        }

        @Override
        public void read(long offset, MemorySegment target) {
            runExclusively(() -> block.memory().read(offset, target));
        }

        @Override
        public void close() {
            release(() -> pool.give(block));
        }
    }
}
