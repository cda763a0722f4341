package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Storage;

/**
 * How the public API wraps the graph. The API's types are type parameters here, since nothing below it may know them. Libraries and
 * tools use this through {@code Internals}.
 */
public abstract class Facade<DeviceT, ExprT, BufferT> {
    private static volatile Facade<?, ?, ?> installed;

    /** The API calls this once, when its first class is used. */
    public static void install(Facade<?, ?, ?> facade) {
        installed = facade;
    }

    public static Facade<?, ?, ?> installed() {
        return installed;
    }

    public abstract DeviceT device(Executor executor);

    public abstract Executor executor(DeviceT device);

    public abstract BufferT buffer(DeviceT device, Storage storage);

    public abstract Storage storage(BufferT buffer);

    /** A term of two axes is a matrix, and any other a vector. */
    public abstract ExprT expression(DeviceT device, Term term);

    public abstract Term term(ExprT expression);
}
