package dev.halfulp.internal.tensor.memory;

import dev.halfulp.internal.spi.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps whole buffers alive while a library hands their memory to the back end. Its thread must allocate no buffer meanwhile. */
public final class Pins implements AutoCloseable {
    private final List<Storage> held = new ArrayList<>();

    public Memory of(Storage storage) {
        Memory memory = storage.acquire();
        held.add(storage);
        return memory;
    }

    /** Holds the memory of a {@link Storage#cache} until this is closed, or gives nothing if it has been evicted. */
    public Optional<Memory> ofCache(Storage storage) {
        Optional<Memory> memory = storage.tryAcquire();
        memory.ifPresent(_ -> held.add(storage));
        return memory;
    }

    @Override
    public void close() {
        held.forEach(Storage::release);
    }
}
