package dev.halfulp.internal.bench.accuracy;

import dev.halfulp.Accuracy;
import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.OrdinaryInputs;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.WarmUp;
import dev.halfulp.internal.conformance.Descriptor;
import dev.halfulp.internal.conformance.Reference;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Plot;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.spi.Workload;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs contenders over ranges of inputs, and holds ours and the user's to their bounds. */
public final class AccuracySuite {
    private static final int CHUNK = 1 << 18;
    private static final int PIECE = 1 << 14;

    /** The inputs to take from each range to cover all of it. */
    public static final long EXHAUSTIVE = Long.MAX_VALUE;

    private final Testbed testbed;
    private final List<Range> ranges;
    private final long samples;
    private final Map<String, Double> limits = new HashMap<>();
    private final LongConsumer progress;
    private final List<Section> sections = new ArrayList<>();
    private boolean passed = true;

    /** Takes the most inputs from each range, and whom to tell of each chunk of them. */
    public AccuracySuite(Testbed testbed, List<Range> ranges, long samples, LongConsumer progress) {
        this.testbed = testbed;
        this.ranges = ranges;
        this.samples = samples;
        this.progress = progress;
    }

    /** The inputs that one function will be given. */
    public static long inputCount(List<Range> ranges, long samples) {
        return ranges.stream()
                .mapToLong(range -> Math.min(range.size(), samples))
                .sum();
    }

    /** Makes the report fail if the contender of some name has an error over so many ulps. */
    public void limit(String contender, double ulps) {
        limits.put(contender, ulps);
    }

    /** The findings so far. It has passed if all that bear our names keep their bounds, and none is over its limit. */
    public Report report() {
        return testbed.report(sections, passed);
    }

    public void measure(MathFunction function, List<Contender> contenders) {
        String coverage = samples == EXHAUSTIVE
                ? "Every input of each range"
                : "One seeded input from each of " + samples + " equal parts of each range";
        var section = Section.of(
                "accuracy",
                "Accuracy of " + function.cName() + " in f32",
                coverage + (function.arity() > 1 ? ", each with a seeded second argument" : "")
                        + ", against the CPU reference."
                        + (ranges.contains(Range.AROUND_ONE) ? " Around one is from 1/e to e." : ""),
                "function",
                "range",
                "contender",
                "inputs",
                "max ulp",
                "worst input",
                "misrounded",
                "percent misrounded",
                "verdict");
        var overall = new LinkedHashMap<String, Errors>();
        List<Contender.Present> present = contenders.stream()
                .filter(Contender.Present.class::isInstance)
                .map(Contender.Present.class::cast)
                .toList();
        for (Range range : ranges) {
            List<Errors> all = sweep(function, range, present);
            for (int k = 0; k < all.size(); k++) {
                Errors errors = all.get(k);
                String name = present.get(k).name();
                String worst = Float.toHexString(errors.worstX)
                        + (function.arity() > 1 ? "," + Float.toHexString(errors.worstY) : "");
                section.add(
                        function.cName(),
                        range.title(),
                        name,
                        errors.inputs,
                        errors.largest,
                        worst,
                        errors.misrounded,
                        100.0 * errors.misrounded / errors.inputs,
                        verdict(function, name, errors));
                overall.computeIfAbsent(name, _ -> new Errors()).addAll(errors);
            }
        }
        for (Contender contender : contenders) {
            if (contender instanceof Contender.Absent(String name, String reason)) {
                section.addNote(reason, function.cName(), Section.ABSENT, name);
            }
        }
        section.plots().add(plot(overall));
        sections.add(section);
    }

    private static Plot plot(Map<String, Errors> contenders) {
        var plot = Plot.of("Largest error by input", "magnitude of the input", "ulp", false);
        contenders.forEach((name, errors) -> IntStream.range(0, Errors.BINADES - 1)
                .filter(binade -> errors.byBinade[binade] >= 0)
                .forEach(binade -> plot.add(name, binade - Float.MAX_EXPONENT, errors.byBinade[binade])));
        return plot;
    }

    private String verdict(MathFunction function, String name, Errors errors) {
        Double limit = limits.get(name);
        if (limit != null && errors.largest > limit) {
            passed = false;
            return "OVER " + limit + " ULP";
        }
        for (Contender.Ours ours : Contenders.ours(function)) {
            if (ours.name().equals(name)) {
                boolean holds = ours.accuracy() == Accuracy.EXACT ? errors.misrounded == 0 : errors.largest < 1;
                passed &= holds;
                return holds ? "within its bound" : "BREAKS ITS BOUND";
            }
        }
        return limit == null ? "not judged" : "within " + limit + " ulp";
    }

    private List<Errors> sweep(MathFunction function, Range range, List<Contender.Present> contenders) {
        List<Errors> totals =
                Stream.generate(Errors::new).limit(contenders.size()).toList();
        var workloads = new ArrayList<Workload>();
        var chunk = new Chunk(Descriptor.of(function).reference(), contenders.size());
        long count = Math.min(range.size(), samples);
        try {
            for (Contender.Present contender : contenders) {
                workloads.add(contender.load(testbed, CHUNK));
                if (contender instanceof Contender.OnHost) {
                    // Interpreted, the Vector API calls Math, and not the vendor's code.
                    WarmUp.of(workloads.getLast()::run, CHUNK);
                }
            }
            for (long start = 0; start < count; start += CHUNK) {
                int length = (int) Math.min(CHUNK, count - start);
                chunk.fill(function, range, start, length, count);
                for (int k = 0; k < workloads.size(); k++) {
                    chunk.compute(workloads.get(k), function.arity(), k);
                }
                IntStream.range(0, Math.ceilDiv(length, PIECE))
                        .parallel()
                        .mapToObj(piece -> chunk.compare(piece * PIECE, Math.min(length, (piece + 1) * PIECE)))
                        .forEachOrdered(part -> IntStream.range(0, part.length)
                                .forEach(k -> totals.get(k).addAll(part[k])));
                progress.accept(length);
            }
        } finally {
            workloads.forEach(Workload::close);
        }
        return totals;
    }

    /** Some inputs, and each contender's results for them. */
    private static final class Chunk {
        private final Reference reference;
        private final float[][] arguments = new float[2][CHUNK];
        private final float[][] results;

        Chunk(Reference reference, int contenders) {
            this.reference = reference;
            this.results = new float[contenders][CHUNK];
        }

        void fill(MathFunction function, Range range, long start, int length, long count) {
            var random = new SplittableRandom(start);
            Function<SplittableRandom, Float> ordinary =
                    OrdinaryInputs.of(function).second();
            for (int i = 0; i < length; i++) {
                long index = start + i;
                arguments[0][i] = range.get(
                        count == range.size() ? index : (index * range.size() + random.nextLong(range.size())) / count);
                if (function.arity() > 1) {
                    arguments[1][i] = i % 4 == 0 ? range.get(random.nextLong(range.size())) : ordinary.apply(random);
                }
            }
        }

        void compute(Workload workload, int arity, int contender) {
            for (int argument = 0; argument < arity; argument++) {
                workload.upload(argument, MemorySegment.ofArray(arguments[argument]));
            }
            workload.run();
            workload.download(MemorySegment.ofArray(results[contender]));
        }

        Errors[] compare(int from, int to) {
            Errors[] errors = Stream.generate(Errors::new).limit(results.length).toArray(Errors[]::new);
            for (int i = from; i < to; i++) {
                float x = arguments[0][i];
                float y = arguments[1][i];
                double value = reference.inDouble().applyAsDouble(x, y);
                float rounded = reference.round(value, x, y);
                for (int k = 0; k < errors.length; k++) {
                    errors[k].add(x, y, results[k][i], rounded, value);
                }
            }
            return errors;
        }
    }
}
