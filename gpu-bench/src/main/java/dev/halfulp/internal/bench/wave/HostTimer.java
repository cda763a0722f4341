package dev.halfulp.internal.bench.wave;

import dev.halfulp.DType;
import dev.halfulp.internal.bench.ApiWorkload;
import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.HostWorkload;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.WarmUp;
import dev.halfulp.internal.spi.Workload;
import java.lang.foreign.MemorySegment;

/** On the host a wave is one vector. The empty loop is a copy, through the same API as the contender. */
final class HostTimer implements WaveTimer {
    private final Workload function;
    private final Workload copy;
    private final int length;
    private final int repeats;

    HostTimer(Testbed testbed, Contender.Present contender, int calls, int lanes) {
        length = calls * lanes;
        repeats = testbed.isCpu() ? Math.min(REPEATED_CALLS / calls, 1 << 10) : 1;
        function = contender.load(testbed, length);
        copy = contender instanceof Contender.OnHost
                ? new HostWorkload(1, length, (x, _, results) -> System.arraycopy(x, 0, results, 0, x.length))
                : new ApiWorkload(
                        testbed, DType.F32, 1, length, (arguments, result) -> result.assign(arguments.getFirst()));
    }

    /** Readies the code that such inputs reach. */
    void warmUp(float[] inputs) {
        time(inputs, true);
        WarmUp.of(function::run, length);
        WarmUp.of(copy::run, length);
    }

    @Override
    public double time(float[] inputs, boolean calling) {
        for (int argument = 0; argument < inputs.length / length; argument++) {
            function.upload(
                    argument,
                    MemorySegment.ofArray(inputs)
                            .asSlice((long) argument * length * Float.BYTES, (long) length * Float.BYTES));
        }
        Workload work = calling ? function : copy;
        long start = System.nanoTime();
        for (int repeat = 0; repeat < repeats; repeat++) {
            work.run();
        }
        return (double) (System.nanoTime() - start) / repeats;
    }

    @Override
    public void close() {
        function.close();
        copy.close();
    }
}
