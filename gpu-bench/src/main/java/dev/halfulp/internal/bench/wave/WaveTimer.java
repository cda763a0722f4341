package dev.halfulp.internal.bench.wave;

/** Times one pass of a wave over its inputs. */
interface WaveTimer extends AutoCloseable {
    /** Where no clock can be read beside the calls, a pass is repeated until it holds about this many. */
    int REPEATED_CALLS = 1 << 15;

    /** The time of a pass, with the function or with the empty loop. The inputs are laid out as {@link WaveProgram} has them. */
    double time(float[] inputs, boolean calling);

    /** Whether times are cycles. Otherwise they are nanoseconds. */
    default boolean countsCycles() {
        return false;
    }

    @Override
    default void close() {}
}
