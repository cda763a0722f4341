package dev.halfulp.internal.spi;

/** Launches that {@link Backend#record} has kept, to be run again on the same memory. One thread at a time uses it. */
@FunctionalInterface
public interface Recording extends AutoCloseable {
    /** Runs the launches on what their memory holds now. Like any other call, it only queues them within a batch. */
    void replay();

    /** Lets go of the memory and the code that the launches use. */
    @Override
    default void close() {}
}
