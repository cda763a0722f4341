package dev.halfulp.internal.cpu.loop;

/** Compiled code, which threads share. */
public interface Loop extends AutoCloseable {
    Invocation newInvocation();

    /** Frees the code once no thread is running it. Running it later still works, but may be slow. */
    @Override
    default void close() {}
}
