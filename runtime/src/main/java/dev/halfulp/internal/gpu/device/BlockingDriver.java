package dev.halfulp.internal.gpu.device;

import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A driver whose API has no queue: each step runs at once, and one thread's at a time. */
public abstract class BlockingDriver implements Driver {
    private final ReentrantLock lock = new ReentrantLock();

    /** A compiled program. */
    public interface Launcher extends Resource {
        /** As {@link Queue#launch}. */
        long launch(int groups, List<Memory> pointers, long[] words, boolean timed);
    }

    protected abstract Memory newMemory(long bytes);

    protected abstract Launcher newLauncher(Program program);

    private record Held<T>(T value, Runnable release) implements Resource {
        @Override
        public void close() {
            release.run();
        }
    }

    @Override
    public final Resource allocate(long bytes) {
        Memory memory = alone(() -> newMemory(bytes));
        return new Held<>(memory, () -> runAlone(memory::close));
    }

    @Override
    public final Resource compile(Program program) {
        Launcher launcher = alone(() -> newLauncher(program));
        return new Held<>(launcher, () -> runAlone(launcher::close));
    }

    @Override
    public final Queue newQueue() {
        return new Queue() {
            @Override
            public long launch(Resource program, int groups, List<Resource> pointers, long[] words, boolean timed) {
                List<Memory> memories =
                        pointers.stream().map(BlockingDriver::memory).toList();
                return alone(() -> ((Launcher) ((Held<?>) program).value()).launch(groups, memories, words, timed));
            }

            @Override
            public void clear(Resource memory, long bytes) {
                runAlone(() -> memory(memory).clear(bytes));
            }

            @Override
            public void write(Resource memory, long offset, MemorySegment source) {
                runAlone(() -> memory(memory).write(offset, source));
            }

            @Override
            public void read(Resource memory, long offset, MemorySegment target) {
                runAlone(() -> memory(memory).read(offset, target));
            }

            @Override
            public void follow(Queue other) {}

            @Override
            public void finish() {}

            @Override
            public void close() {}
        };
    }

    private static Memory memory(Resource resource) {
        return (Memory) ((Held<?>) resource).value();
    }

    private <T> T alone(Supplier<T> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    private void runAlone(Runnable work) {
        alone(() -> {
            work.run();
            return null;
        });
    }
}
