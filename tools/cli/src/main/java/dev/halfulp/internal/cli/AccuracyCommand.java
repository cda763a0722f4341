package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.DType;
import dev.halfulp.internal.bench.Candidate;
import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.accuracy.AccuracySuite;
import dev.halfulp.internal.bench.accuracy.Range;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

final class AccuracyCommand implements Subcommand {
    private static final int SAMPLES = 1 << 22;

    /** MPFR takes far longer than the reference for f32. */
    private static final int SAMPLES_IN_DOUBLE = 1 << 17;

    final List<String> names = new ArrayList<>();

    @Parameter(names = "--exhaustive", description = "Takes every input of each range, and not 2^22 of them.")
    boolean exhaustive;

    @Parameter(
            names = "--dtype",
            placeholder = "f32|f64",
            description = "Default: f32. f64 takes 2^17 inputs of each range, and needs MPFR.")
    DType dtype = DType.F32;

    @Parameter(
            names = "--range",
            splitter = Arguments.Unsplit.class,
            placeholder = "RANGE",
            description = "LOW:HIGH, subnormal, around-one or full. It may be repeated. Default: the last three.")
    List<String> rangeTexts = new ArrayList<>();

    @Parameter(
            names = "--max-ulp",
            placeholder = "ULPS",
            description = "The largest error that a candidate may have. Without a candidate, it applies to ours.")
    Double maxUlp;

    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    @ParametersDelegate
    final FunctionOptions choice = new FunctionOptions();

    @ParametersDelegate
    final ReportOutput report = new ReportOutput();

    @Override
    public Usage usage() {
        return new Usage(
                "Measures errors against a reference, beside the vendor's function and the system's libm. Exits with 1 if ours breaks its bound, or a candidate exceeds --max-ulp.",
                List.of(
                        "accuracy log --exhaustive",
                        "accuracy sin --range -3.15:3.15",
                        "accuracy log --dtype f64 --candidate mine=./libmine.so:my_log",
                        "accuracy log --device opencl:0 --candidate mine=my.cl:my_log --max-ulp 2"));
    }

    @Override
    public List<Operand> operands() {
        return List.of(
                Operand.one("FN", "A function such as log or logf, or all.", names::add),
                Operand.rest("FN", "More functions.", names::add));
    }

    @Override
    public int run(Console console) {
        if (dtype == DType.F16 || (dtype == DType.F64 && exhaustive)) {
            throw new IllegalArgumentException("--dtype takes f32 or f64, and --exhaustive only f32");
        } else if (dtype == DType.F64) {
            requireMpfr();
        }
        List<MathFunction> functions = choice.functions(names);
        List<Range> ranges = rangeTexts.isEmpty()
                ? Range.defaults(dtype)
                : rangeTexts.stream()
                        .map(text -> Range.parse(text, dtype))
                        .distinct()
                        .toList();
        if (maxUlp != null && !(maxUlp >= 0)) {
            throw new IllegalArgumentException("--max-ulp takes a number that is not negative");
        }
        report.prepare();
        List<Candidate> candidates = choice.candidates();
        long samples = exhaustive ? AccuracySuite.EXHAUSTIVE : dtype == DType.F64 ? SAMPLES_IN_DOUBLE : SAMPLES;
        Report findings;
        try (Testbed testbed = device.openTestbed();
                var progress = new Progress(
                        console, "accuracy", functions.size() * AccuracySuite.inputCount(ranges, samples))) {
            var suite = new AccuracySuite(testbed, ranges, samples, progress);
            if (maxUlp != null) {
                Stream<String> judged = candidates.isEmpty()
                        ? functions.stream()
                                .flatMap(function -> Contenders.ours(function, dtype).stream())
                                .map(Contender::name)
                        : candidates.stream().map(Candidate::name);
                judged.forEach(name -> suite.limit(name, maxUlp));
            }
            functions.forEach(
                    function -> suite.measure(function, Contenders.forErrors(testbed, function, dtype, candidates)));
            findings = suite.report();
        }
        return report.publish(findings, console);
    }

    private static void requireMpfr() {
        try {
            Tool.MPFR.require();
        } catch (ToolException e) {
            throw new IllegalArgumentException("--dtype f64 is measured against MPFR: " + e.getMessage(), e);
        }
    }
}
