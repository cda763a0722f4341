package dev.halfulp.internal.bench.wave;

import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.InputDistribution;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.gpu.device.FrameworkFunction;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Section;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.DoubleStream;
import jdk.incubator.vector.FloatVector;

/** The single-wave table: five ranges of inputs by four numbers of calls, for each contender. */
public final class WaveSuite {
    public static final List<Integer> CALLS = List.of(1, 128, 1024, 4096);

    private static final int BASELINE_RUNS = 5;

    private final Testbed testbed;
    private final MathFunction function;
    private final long maxNanos;
    private final int threads;

    /** A quick run gives each row 20 ms at most, and not a second. */
    public WaveSuite(Testbed testbed, MathFunction function, boolean quick) {
        this.testbed = testbed;
        this.function = function;
        this.maxNanos = TimeUnit.MILLISECONDS.toNanos(quick ? 20 : 1000);
        this.threads = testbed.gpu()
                .map(gpu -> gpu.driver().wave().threads())
                .orElseGet(() -> testbed.isCpu() ? FloatVector.SPECIES_PREFERRED.length() : 1);
    }

    /** Makes the table, and shows it to {@code progress} each time that it has grown. */
    public Section run(List<Contender> contenders, Consumer<Section> progress) {
        boolean cycles =
                testbed.gpu().filter(gpu -> gpu.driver().wave().clockBits() > 0).isPresent();
        var section = Section.of(
                "single_wave",
                "One wave of " + function.cName() + "f",
                "The time of a call, less that of the empty loop, with N inputs for each thread. "
                        + (cycles
                                ? "Cycles are counted inside the kernel, after a pass that warms its caches."
                                : "This device has no cycle counter, so times are nanoseconds.")
                        + (testbed.isCpu() ? " A thread here is a lane of one vector." : ""),
                "benchmark",
                "contender",
                "mean",
                "standard deviation",
                "min",
                "max",
                "iterations",
                "threads",
                "unit",
                "note");
        for (InputDistribution inputs : InputDistribution.values()) {
            for (int calls : CALLS) {
                String name =
                        function.name().charAt(0) + function.cName().substring(1) + "f" + inputs.title + "_" + calls;
                for (Contender contender : contenders) {
                    switch (contender) {
                        case Contender.Absent absent ->
                            section.addNote("skipped: " + absent.reason(), name, absent.name());
                        case Contender.Present present -> measure(section, name, present, inputs, calls);
                    }
                }
                progress.accept(section);
            }
        }
        return section;
    }

    private void measure(
            Section section, String name, Contender.Present contender, InputDistribution inputs, int calls) {
        LongFunction<float[]> values =
                iteration -> inputs.sample(function.arity() * calls * threads, iteration * 8192 + calls);
        float[] first = values.apply(0);
        try (WaveTimer timer = timer(contender, calls)) {
            if (timer instanceof HostTimer host && testbed.isCpu()) {
                host.warmUp(first);
            }
            // The first run of each compiles it.
            timer.time(first, true);
            timer.time(first, false);
            double baseline = DoubleStream.generate(() -> timer.time(first, false))
                    .limit(BASELINE_RUNS)
                    .min()
                    .orElseThrow();
            var sampler = new Sampler(
                    iteration -> Math.max(timer.time(values.apply(iteration), true) - baseline, 0) / calls, maxNanos);
            DoubleSummaryStatistics times = sampler.values;
            section.add(
                    name,
                    contender.name(),
                    times.getAverage(),
                    times.getCount() > 1 ? sampler.standardDeviation() : Section.ABSENT,
                    times.getMin(),
                    times.getMax(),
                    times.getCount(),
                    threads,
                    timer.countsCycles() ? "cycles" : "ns",
                    sampler.doubt().map(Object.class::cast).orElse(Section.ABSENT));
        }
    }

    private WaveTimer timer(Contender.Present contender, int calls) {
        int repeats = WaveTimer.REPEATED_CALLS / calls;
        return switch (contender) {
            case Contender.Framework(FrameworkFunction own) ->
                (inputs, calling) -> (double) own.waveNanos(inputs, threads, repeats, calling) / repeats;
            case Contender.Inlined inlined
            when testbed.gpu().isPresent() -> new GpuTimer(testbed.gpu().orElseThrow(), inlined.routine(), calls);
            default -> new HostTimer(testbed, contender, calls, threads);
        };
    }
}
