package dev.halfulp.internal.gpu.device;

import dev.halfulp.internal.spi.Workload;

/** An f32 function as a framework such as TornadoVM compiles it from Java. It keeps no contract. */
public interface FrameworkFunction {
    String name();

    /** The function over arrays of a length. */
    Workload map(int length);

    /**
     * The nanoseconds that one wave takes to go over its inputs some number of times.
     *
     * @param calling whether the loop calls the function, or is the empty one to compare with
     */
    long waveNanos(float[] inputs, int threads, int repeats, boolean calling);
}
