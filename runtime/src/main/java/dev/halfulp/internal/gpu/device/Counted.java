package dev.halfulp.internal.gpu.device;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A reference-counted resource, which queued work may need after its owner has closed it. The last holder disposes of
 * it.
 */
final class Counted<T> {
    final T value;

    private final Consumer<T> disposal;
    private final AtomicInteger holders = new AtomicInteger(1);

    Counted(T value, Consumer<T> disposal) {
        this.value = value;
        this.disposal = disposal;
    }

    /** Adds a holder. Returns false if the resource has already been disposed of. */
    boolean hold() {
        return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void release() {
        if (holders.decrementAndGet() == 0) {
            disposal.accept(value);
        }
    }

    boolean hasOneHolder() {
        return holders.get() == 1;
    }
}
