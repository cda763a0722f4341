package dev.halfulp.internal.tensor.memory;

import dev.halfulp.internal.spi.Memory;
import java.util.concurrent.atomic.AtomicBoolean;

/** Device memory that a buffer and its views share. */
record Allocation(Memory memory, Lifetime lifetime, AtomicBoolean hasClosedView) {
    Allocation(Memory memory, Lifetime lifetime) {
        this(memory, lifetime, new AtomicBoolean());
    }
}
