package dev.halfulp.internal.bench.throughput;

import dev.halfulp.DType;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.bench.ApiWorkload;
import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.OrdinaryInputs;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Plot;
import dev.halfulp.internal.report.Section;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** One function, a sum and a copy at sizes from one element to far more than any cache holds. */
public final class SizeSweep {
    private static final List<Integer> SIZES = List.of(1, 128, 1024, 4096, 1 << 20, 1 << 26);

    private SizeSweep() {}

    /** The sizes of a run. A quick one leaves out the largest. */
    public static List<Integer> sizes(boolean quick) {
        return quick ? SIZES.subList(0, SIZES.size() - 1) : SIZES;
    }

    public static Section run(
            Testbed testbed,
            MathFunction function,
            List<Contender> contenders,
            List<Integer> sizes,
            Stopwatch stopwatch) {
        var section = Section.of(
                "throughput",
                "Throughput of " + function.cName() + " by size",
                "JMH, f32, " + OrdinaryInputs.of(function).description()
                        + ". Device time is from the device's events. Bandwidth counts bytes read and"
                        + " written, over device time if there is one. Transfers are from and to the Java heap.",
                "kernel",
                "elements",
                "transfers",
                "ns a call",
                "device ns",
                "GB/s",
                "percent of copy",
                "bytes allocated",
                "note");
        var plot = Plot.of("Throughput by size, without transfers", "elements", "elements a nanosecond", true);
        for (int size : sizes) {
            try (var race = new Race()) {
                List<MemorySegment> arguments = IntStream.range(0, function.arity())
                        .mapToObj(k -> MemorySegment.ofArray(
                                OrdinaryInputs.of(function).sample(k, size)))
                        .toList();
                for (Contender contender : contenders) {
                    switch (contender) {
                        case Contender.Present present ->
                            race.add(present.name(), present.load(testbed, size), arguments);
                        case Contender.Absent absent -> section.addNote(absent.reason(), absent.name(), size);
                    }
                }
                race.add(
                        "sum",
                        new ApiWorkload(
                                testbed,
                                DType.F32,
                                1,
                                size,
                                (x, _) -> x.getFirst().sum()),
                        arguments.subList(0, 1));
                race.add(
                        "copy",
                        new ApiWorkload(testbed, DType.F32, 1, size, (x, y) -> y.assign(x.getFirst())),
                        arguments.subList(0, 1));
                List<Race.Result> inPlace = race.run(stopwatch, size);
                // The sum and the copy come last, and a candidate may have the name of either.
                int sum = inPlace.size() - 2;
                IntUnaryOperator arrays = k -> k < sum ? function.arity() + 1 : k == sum ? 1 : 2;
                for (int k = 0; k < inPlace.size(); k++) {
                    add(section, inPlace.get(k), size, "no", arrays.applyAsInt(k));
                    plot.add(
                            inPlace.get(k).name(),
                            Math.getExponent((double) size),
                            size / inPlace.get(k).nanos());
                }
                List<Race.Result> transferred = race.runWithTransfers(stopwatch, size);
                IntStream.range(0, transferred.size())
                        .filter(k -> k != sum)
                        .forEach(k -> add(section, transferred.get(k), size, "yes", arrays.applyAsInt(k)));
            } catch (DeviceMemoryException | OutOfMemoryError e) {
                section.addNote("no room: " + e.getMessage(), "all", size);
            }
        }
        section.plots().add(plot);
        return section;
    }

    private static void add(Section section, Race.Result result, int size, String transfers, int arrays) {
        section.add(
                result.name(),
                size,
                transfers,
                result.timing().time(),
                result.deviceNanos().isPresent() ? result.time() : Section.ABSENT,
                (double) arrays * Float.BYTES * size / result.nanos(),
                100 * arrays / 2.0 / result.ratio().value(),
                (long) result.timing().allocatedBytes(),
                Section.ABSENT);
    }
}
