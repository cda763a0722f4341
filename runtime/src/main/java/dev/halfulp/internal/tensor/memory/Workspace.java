package dev.halfulp.internal.tensor.memory;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Recording;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The room for one run's intermediate results. It is one range of addresses, in as few buffers as the device allows. */
public final class Workspace implements AutoCloseable {
    private static final int KEPT_RECORDINGS = 64;

    public final long bytes;
    public final Storage[] buffers;

    /** Which clearing of its pool came last before it was made. */
    final long generation;

    /** A key has null for its value once its work has run here, until it runs again. */
    private final Map<Object, Recording> recordings = new HashMap<>();

    Workspace(Engine engine, long bytes, long generation) {
        this.bytes = bytes;
        this.generation = generation;
        long most = bufferBytes(engine);
        buffers = new Storage[Math.toIntExact(Math.ceilDiv(bytes, most))];
        try {
            for (int k = 0; k < buffers.length; k++) {
                buffers[k] = Storage.empty(engine, Type.U8, Math.min(most, bytes - k * most));
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The addresses that each buffer but the last has. */
    public static long bufferBytes(Engine engine) {
        return Math.max(engine.backend().maxBytes() & -HostMemory.ALIGNMENT, HostMemory.ALIGNMENT);
    }

    /**
     * Runs some launches that are the same whenever they run in this workspace. Recording them costs far more than running them, so it
     * waits until they are run a second time.
     */
    public void replay(Object key, Backend backend, Supplier<Runnable> launches) {
        Recording recording = recordings.get(key);
        if (recording == null && !recordings.containsKey(key)) {
            if (recordings.size() == KEPT_RECORDINGS) {
                forgetRecordings();
            }
            recordings.put(key, null);
            launches.get().run();
            return;
        } else if (recording == null) {
            recording = backend.record(launches.get());
            recordings.put(key, recording);
        }
        recording.replay();
    }

    private void forgetRecordings() {
        for (Recording recording : recordings.values()) {
            if (recording != null) {
                recording.close();
            }
        }
        recordings.clear();
    }

    @Override
    public void close() {
        forgetRecordings();
        for (Storage buffer : buffers) {
            if (buffer != null) {
                buffer.close();
            }
        }
    }
}
