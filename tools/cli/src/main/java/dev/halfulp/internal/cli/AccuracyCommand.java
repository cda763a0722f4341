package dev.halfulp.internal.cli;

import dev.halfulp.internal.bench.Candidate;
import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.accuracy.AccuracySuite;
import dev.halfulp.internal.bench.accuracy.Range;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Measures errors in f32 against the CPU reference, beside the vendor's function. Exits with 1 if ours breaks its bound, or a candidate exceeds --max-ulp.",
        footer = {
            "%nExamples:",
            "  halfulp accuracy log --exhaustive",
            "  halfulp accuracy sin --range -3.15:3.15",
            "  halfulp accuracy log --device opencl:0 --candidate mine=my.cl:my_log --max-ulp 2"
        })
final class AccuracyCommand implements Subcommand {
    private static final int SAMPLES = 1 << 22;

    @Parameters(arity = "1..*", paramLabel = "FN", description = "Functions such as log or logf, or all.")
    List<String> names;

    @Option(names = "--exhaustive", description = "Takes every input of each range, and not 2^22 of them.")
    boolean exhaustive;

    @Option(
            names = "--range",
            paramLabel = "RANGE",
            description = "LOW:HIGH, subnormal, around-one or full. It may be repeated. Default: the last three.")
    List<String> rangeTexts = new ArrayList<>();

    @Option(
            names = "--max-ulp",
            paramLabel = "ULPS",
            description = "The largest error that a candidate may have. Without a candidate, it applies to ours.")
    Double maxUlp;

    @Mixin
    DeviceOptions device;

    @Mixin
    FunctionOptions choice;

    @Mixin
    ReportOutput report;

    @Override
    public int run(Console console) {
        List<MathFunction> functions = choice.functions(names);
        List<Range> ranges = rangeTexts.isEmpty()
                ? Range.DEFAULTS
                : rangeTexts.stream().map(Range::parse).distinct().toList();
        if (maxUlp != null && !(maxUlp >= 0)) {
            throw new IllegalArgumentException("--max-ulp takes a number that is not negative");
        }
        report.prepare();
        List<Candidate> candidates = choice.candidates();
        long samples = exhaustive ? AccuracySuite.EXHAUSTIVE : SAMPLES;
        Report findings;
        try (Testbed testbed = device.openTestbed();
                var progress = new Progress(
                        console, "accuracy", functions.size() * AccuracySuite.inputCount(ranges, samples))) {
            var suite = new AccuracySuite(testbed, ranges, samples, progress);
            if (maxUlp != null) {
                Stream<String> judged = candidates.isEmpty()
                        ? functions.stream()
                                .flatMap(function -> Contenders.ours(function).stream())
                                .map(Contender::name)
                        : candidates.stream().map(Candidate::name);
                judged.forEach(name -> suite.limit(name, maxUlp));
            }
            functions.forEach(function -> suite.measure(function, Contenders.of(testbed, function, candidates)));
            findings = suite.report();
        }
        return report.publish(findings, console);
    }
}
