package dev.halfulp.internal.spi;

/** A kernel that is ready to run. */
@FunctionalInterface
public interface Executable {
    /**
     * Runs over at least one element.
     *
     * @return by {@link Kernel.Kind}: nothing if it writes arrays, the bits of a double for a sum, the signed value for a maximum,
     *     and the index for an argmax
     */
    long run(Arguments arguments);

    /** Frees its code early, when a cache drops it. Runs that are under way or about to start still end well. */
    default void release() {}
}
