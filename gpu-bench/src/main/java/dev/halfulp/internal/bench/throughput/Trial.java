package dev.halfulp.internal.bench.throughput;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The one JMH benchmark: it runs whatever the {@link Stopwatch} has put here. */
@State(Scope.Thread)
public class Trial {
    static volatile Runnable next;

    private final Runnable work = next;

    @Benchmark
    public void run() {
        work.run();
    }
}
