package dev.halfulp.internal.spi;

import dev.halfulp.internal.ir.Contraction;

/** A {@link Contraction} that is ready to run. */
@FunctionalInterface
public interface Multiplier {
    /** Multiplies the factors, and runs the epilogue on its arguments. The memory of the sum's input is null there. */
    void run(Factors factors, Arguments epilogue);

    /** As {@link Executable#release}. */
    default void release() {}
}
