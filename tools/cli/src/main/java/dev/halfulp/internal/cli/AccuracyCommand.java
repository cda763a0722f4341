package dev.halfulp.internal.cli;

import dev.halfulp.internal.bench.Candidate;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.accuracy.AccuracySuite;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Report;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Measures errors in f32 against the CPU reference, beside the vendor's function. Exits with 1 if ours breaks its bound.",
        footer = {
            "%nExamples:",
            "  halfulp accuracy log --exhaustive",
            "  halfulp accuracy log --device opencl:0 --candidate mine=my.cl:my_log"
        })
final class AccuracyCommand implements Subcommand {
    private static final int SAMPLES = 1 << 22;

    @Parameters(arity = "1..*", paramLabel = "FN", description = "Functions such as log or logf, or all.")
    List<String> names;

    @Option(names = "--exhaustive", description = "Takes all 2^32 inputs, and not 2^22 from each range.")
    boolean exhaustive;

    @Mixin
    DeviceOptions device;

    @Mixin
    FunctionOptions choice;

    @Mixin
    ReportOutput report;

    @Override
    public int run(Console console) {
        List<MathFunction> functions = choice.functions(names);
        report.prepare();
        List<Candidate> candidates = choice.candidates();
        long samples = exhaustive ? AccuracySuite.EXHAUSTIVE : SAMPLES;
        Report findings;
        try (Testbed testbed = device.openTestbed();
                var progress =
                        new Progress(console, "accuracy", functions.size() * AccuracySuite.inputCount(samples))) {
            var suite = new AccuracySuite(testbed, samples, progress);
            functions.forEach(function -> suite.measure(function, Contenders.of(testbed, function, candidates)));
            findings = suite.report();
        }
        return report.publish(findings, console);
    }
}
