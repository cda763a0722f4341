package dev.halfulp.internal.bench.check;

import dev.halfulp.internal.bench.Testbed;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/**
 * Times blocking calls one at a time. {@code time_pytorch.py} follows the same method with the same settings.
 *
 * @param warmNanos how long work is repeated before any time counts
 * @param sampleNanos how long it is then repeated for each median
 * @param minRuns the fewest runs in each of those phases
 */
record CallTimer(long warmNanos, long sampleNanos, int minRuns) {
    /**
     * The nanoseconds of each run.
     *
     * @param device between the device's events; it is empty if the work has none
     */
    record Times(List<Long> call, List<Long> device) {}

    static CallTimer of(boolean quick) {
        return quick ? new CallTimer(10_000_000, 10_000_000, 1) : new CallTimer(250_000_000, 120_000_000, 5);
    }

    Times time(Testbed testbed, Runnable work, boolean hasKernels) {
        LongSupplier call = () -> {
            long start = System.nanoTime();
            work.run();
            return System.nanoTime() - start;
        };
        // The first call compiles the kernels.
        work.run();
        repeat(call, warmNanos);
        return new Times(
                repeat(call, sampleNanos),
                hasKernels && testbed.gpu().isPresent()
                        ? repeat(() -> testbed.deviceNanos(work).orElseThrow(), sampleNanos)
                        : List.of());
    }

    List<Long> repeat(LongSupplier measurement, long nanos) {
        LongStream.Builder samples = LongStream.builder();
        long start = System.nanoTime();
        for (int runs = 0; runs < minRuns || System.nanoTime() - start < nanos; runs++) {
            samples.add(measurement.getAsLong());
        }
        return samples.build().boxed().toList();
    }
}
