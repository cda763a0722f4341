package dev.halfulp;

import dev.halfulp.internal.tensor.memory.IndexList;
import dev.halfulp.internal.tensor.plan.Executor;
import java.util.function.LongUnaryOperator;

/** Positions to gather from or scatter to, on a device. They never change, and a copy stays on the host to check them by. */
public final class Indices implements AutoCloseable {
    final IndexList list;

    final Extent extent;

    Indices(Executor executor, IndexList list) {
        this.list = list;
        extent = Extent.vector(executor, list.storage.length());
    }

    /** Checks that the indices are on the same device as {@code elements}, and that each is below {@code side}. */
    void requireWithin(Extent elements, long side) {
        extent.requireDeviceOf(elements);
        list.requireWithin(side);
    }

    /** {@return the number of indices} */
    public long length() {
        return list.storage.length();
    }

    /** {@return a view of some of them, which need not be closed} */
    public Indices slice(long offset, long length) {
        return new Indices(extent.executor(), list.slice(offset, length));
    }

    /** {@return new indices, each a function of one of these} */
    public Indices map(LongUnaryOperator function) {
        return new Indices(extent.executor(), list.map(function));
    }

    /** Ends the use of these indices and their views. Closing again does nothing. */
    @Override
    public void close() {
        list.storage.close();
    }
}
