package dev.halfulp.internal.bench.throughput;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.WarmUp;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.spi.Workload;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times rivals with JMH. They take turns in one JVM, round after round, so that a machine's drift hits all alike and a
 * device is opened once.
 */
public record Stopwatch(int rounds, int millis, boolean onHost) {
    private static final int ITERATIONS = 3;
    private static final int DEVICE_RUNS = 15;
    private static final int SHORT_CALL = 1 << 17;

    /**
     * What one call takes.
     *
     * @param time in nanoseconds: the median over the rounds of each one's best iteration
     */
    public record Timing(Measurement time, double allocatedBytes) {
        public double nanos() {
            return time.value();
        }
    }

    public static Stopwatch of(Testbed testbed, boolean quick) {
        return quick ? new Stopwatch(3, 3, testbed.isCpu()) : new Stopwatch(5, 40, testbed.isCpu());
    }

    /** Warms and times rivals that each work on some number of elements. */
    public List<Timing> compare(List<Runnable> rivals, long elements) {
        // A GPU's kernel is compiled by its first run, and what its driver allocates says nothing of the JIT.
        rivals.forEach(onHost ? rival -> warm(rival, elements) : Runnable::run);
        var nanos = new double[rivals.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int k = 0; k < rivals.size(); k++) {
                nanos[k][round] = measure(rivals.get(k));
            }
        }
        return IntStream.range(0, rivals.size())
                .mapToObj(k -> new Timing(Measurement.of(nanos[k]), allocation(rivals.get(k))))
                .toList();
    }

    /** The code around a short call is compiled only after many of them. */
    private void warm(Runnable rival, long elements) {
        WarmUp.of(rival, elements);
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(5L * rounds * millis);
        while (elements < SHORT_CALL && System.nanoTime() < end) {
            rival.run();
        }
    }

    /** The median time by the device's events, if it has any. */
    public static Optional<Measurement> deviceNanos(Workload workload) {
        double[] nanos = Stream.generate(workload::runTimed)
                .limit(DEVICE_RUNS)
                .takeWhile(OptionalLong::isPresent)
                .mapToDouble(OptionalLong::getAsLong)
                .toArray();
        return nanos.length == 0 ? Optional.empty() : Optional.of(Measurement.of(nanos));
    }

    private double measure(Runnable work) {
        // JMH's lock is against other benchmarks on the machine, and fails for a user who does not own it.
        System.setProperty("jmh.ignoreLock", "true");
        Options options = new OptionsBuilder()
                .include(Trial.class.getName())
                .forks(0)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .warmupIterations(0)
                .measurementIterations(ITERATIONS)
                .measurementTime(TimeValue.milliseconds(millis))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        Trial.next = work;
        try {
            return new Runner(options)
                    .runSingle()
                    .getPrimaryResult()
                    .getStatistics()
                    .getMin();
        } catch (RunnerException e) {
            throw new DeviceException("a benchmark failed: " + e.getMessage(), e);
        } finally {
            Trial.next = null;
        }
    }

    private static double allocation(Runnable work) {
        long before = WarmUp.allocatedBytes();
        work.run();
        return (double) (WarmUp.allocatedBytes() - before);
    }
}
