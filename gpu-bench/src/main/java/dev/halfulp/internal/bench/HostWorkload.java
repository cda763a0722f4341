package dev.halfulp.internal.bench;

import dev.halfulp.internal.spi.Workload;
import java.lang.foreign.MemorySegment;

/** A Java loop over float arrays, on one thread. */
public final class HostWorkload implements Workload {
    /** Computes the results from one or two arguments. With one, both are the same array. All hold whole vectors. */
    public interface Loop {
        void run(float[] x, float[] y, float[] results);
    }

    private static final int WIDEST_VECTOR = 16;

    private final float[][] arguments;
    private final float[] results;
    private final Loop loop;

    public HostWorkload(int arity, int length, Loop loop) {
        this.results = new float[Math.ceilDiv(length, WIDEST_VECTOR) * WIDEST_VECTOR];
        this.arguments = new float[arity][results.length];
        this.loop = loop;
    }

    @Override
    public void upload(int argument, MemorySegment values) {
        MemorySegment.ofArray(arguments[argument]).copyFrom(values);
    }

    @Override
    public void run() {
        loop.run(arguments[0], arguments[arguments.length - 1], results);
    }

    @Override
    public void download(MemorySegment target) {
        target.copyFrom(MemorySegment.ofArray(results).asSlice(0, target.byteSize()));
    }

    @Override
    public void close() {}
}
