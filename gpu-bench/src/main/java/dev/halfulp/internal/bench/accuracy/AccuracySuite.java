package dev.halfulp.internal.bench.accuracy;

import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.WarmUp;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Plot;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.spi.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs contenders over ranges of inputs, and holds ours and the user's to their bounds. */
public final class AccuracySuite {
    static final int CHUNK = 1 << 18;
    private static final int PIECE = 1 << 14;

    /** The inputs to take from each range to cover all of it. */
    public static final long EXHAUSTIVE = Long.MAX_VALUE;

    private final Testbed testbed;
    private final List<Range> ranges;
    private final DType dtype;
    private final long samples;
    private final Map<String, Double> limits = new HashMap<>();
    private final LongConsumer progress;
    private final List<Section> sections = new ArrayList<>();
    private boolean passed = true;

    /** Draws at most {@code samples} inputs from each range, and reports the progress after each chunk. */
    public AccuracySuite(Testbed testbed, List<Range> ranges, long samples, LongConsumer progress) {
        this.testbed = testbed;
        this.ranges = ranges;
        this.samples = samples;
        dtype = ranges.getFirst().dtype();
        this.progress = progress;
    }

    /** The inputs that one function will be given. */
    public static long inputCount(List<Range> ranges, long samples) {
        return ranges.stream().mapToLong(range -> range.count(samples)).sum();
    }

    /** Makes the report fail if the named contender has an error of more than {@code ulps}. */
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
                "Accuracy of " + function.cName() + " in " + dtype.name().toLowerCase(Locale.ROOT),
                coverage
                        + (function.arity() > 1 ? ", each with a seeded second argument" : "")
                        + (dtype == DType.F64 ? ", against MPFR." : ", against the CPU reference.")
                        + (ranges.stream().anyMatch(Range::isAroundOne) ? " Around one is from 1/e to e." : ""),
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
                String worst = hex(errors.worstX) + (function.arity() > 1 ? "," + hex(errors.worstY) : "");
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
                overall.computeIfAbsent(name, _ -> new Errors(dtype)).addAll(errors);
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

    private String hex(double input) {
        return dtype == DType.F64 ? Double.toHexString(input) : Float.toHexString((float) input);
    }

    private static Plot plot(Map<String, Errors> contenders) {
        var plot = Plot.of("Largest error by input", "magnitude of the input", "ulp", false);
        contenders.forEach((name, errors) -> IntStream.range(0, errors.byBinade.length - 1)
                .filter(binade -> errors.byBinade[binade] >= 0)
                .forEach(binade -> plot.add(name, binade - errors.bias, errors.byBinade[binade])));
        return plot;
    }

    private String verdict(MathFunction function, String name, Errors errors) {
        Double limit = limits.get(name);
        if (limit != null && errors.largest > limit) {
            passed = false;
            return "OVER " + limit + " ULP";
        }
        for (Contender.Ours ours : Contenders.ours(function, dtype)) {
            if (ours.name().equals(name)) {
                boolean rounds =
                        ours.accuracy() == Accuracy.EXACT && (dtype == DType.F32 || function.isExactInDouble());
                boolean holds = rounds ? errors.misrounded == 0 : errors.largest < 1;
                passed &= holds;
                return holds ? "within its bound" : "BREAKS ITS BOUND";
            }
        }
        return limit == null ? "not judged" : "within " + limit + " ulp";
    }

    private List<Errors> sweep(MathFunction function, Range range, List<Contender.Present> contenders) {
        List<Errors> totals = Stream.generate(() -> new Errors(dtype))
                .limit(contenders.size())
                .toList();
        var workloads = new ArrayList<Workload>();
        var chunk = new SampledResults(function, dtype, contenders.size());
        long count = range.count(samples);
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
                chunk.fill(range, start, length, count);
                for (int k = 0; k < workloads.size(); k++) {
                    chunk.compute(workloads.get(k), k);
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
}
