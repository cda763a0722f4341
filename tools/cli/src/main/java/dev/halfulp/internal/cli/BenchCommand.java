package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.internal.bench.Candidate;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.check.ModelRace;
import dev.halfulp.internal.bench.check.OperationRace;
import dev.halfulp.internal.bench.check.PyTorchRace;
import dev.halfulp.internal.bench.cold.FirstCalls;
import dev.halfulp.internal.bench.cold.PredictJobs;
import dev.halfulp.internal.bench.cold.StartUp;
import dev.halfulp.internal.bench.cold.TextJobs;
import dev.halfulp.internal.bench.cold.WholeJobs;
import dev.halfulp.internal.bench.machine.StaticSuite;
import dev.halfulp.internal.bench.throughput.DenseRace;
import dev.halfulp.internal.bench.throughput.FunctionRace;
import dev.halfulp.internal.bench.throughput.IndexRace;
import dev.halfulp.internal.bench.throughput.IntegerProductRace;
import dev.halfulp.internal.bench.throughput.ProductRace;
import dev.halfulp.internal.bench.throughput.ScoringRace;
import dev.halfulp.internal.bench.throughput.SizeSweep;
import dev.halfulp.internal.bench.throughput.Stopwatch;
import dev.halfulp.internal.bench.wave.WaveSuite;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class BenchCommand implements Subcommand {
    private enum Suite {
        KERNELS("throughput of the whole device"),
        FUNCTIONS("the math functions of kernels alone"),
        DENSE("the dense part of kernels alone"),
        PRODUCTS("matrix products beside OpenBLAS, and those of integers"),
        SCORING("top-k search beside Lucene and OpenBLAS"),
        INDEX("loading, and searches that the prefilter cannot help"),
        PYTORCH("the public API beside PyTorch"),
        OPERATIONS("every shape beside NumPy and PyTorch"),
        MODELS("models beside ONNX Runtime, LightGBM or XGBoost"),
        PREDICT("whole predict jobs beside Python"),
        TEXT("tokenising and whole embed jobs beside Python"),
        COLD("start-up, first calls and whole jobs, in new processes"),
        STATIC("machine code; needs no GPU");

        private final String description;

        Suite(String description) {
            this.description = description;
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        static String help() {
            return Stream.of(values())
                    .map(suite -> suite.word() + ": " + suite.description + ".")
                    .collect(Collectors.joining("\n", "FN: the cost of a call on one wave.\n", ""));
        }
    }

    private static final String NAMES_HELP = """
            The functions for kernels or static. Default: all.
            Words in the names of operations. Default: all.
            The files for models or predict. Default: sample models.
            The tokenisers, models and any .txt of sentences for text.""";

    /** The name of a suite, or of a function. */
    String suite;

    final List<String> names = new ArrayList<>();

    @Parameter(names = "--quick", description = "Shorter runs and smaller sizes.")
    boolean quick;

    @Parameter(
            names = "--sizes",
            placeholder = "N",
            description = "The sizes for kernels, by default 1 to 64M, or the rows for predict or text.")
    List<Integer> sizes = new ArrayList<>();

    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    @ParametersDelegate
    final FunctionOptions choice = new FunctionOptions();

    @ParametersDelegate
    final ReportOutput report = new ReportOutput();

    @Override
    public Usage usage() {
        return new Usage(
                "Runs a benchmark suite, with ours beside the vendor's.",
                List.of(
                        "bench logf --device cuda:0",
                        "bench kernels --device cpu --threads 1 --html report.html",
                        "bench static log"));
    }

    @Override
    public List<Operand> operands() {
        return List.of(
                Operand.one("SUITE", Suite.help(), word -> suite = word),
                Operand.rest("FN|FILE", NAMES_HELP, names::add));
    }

    @Override
    public int run(Console console) {
        report.prepare();
        List<Candidate> candidates = choice.candidates();
        Optional<Suite> named = Stream.of(Suite.values())
                .filter(each -> each.word().equals(suite))
                .findFirst();
        if (named.isEmpty() && MathFunction.named(suite).isEmpty()) {
            throw new IllegalArgumentException("unknown suite " + FormatException.quote(suite) + "; use "
                    + Stream.of(Suite.values()).map(Suite::word).collect(Collectors.joining(", "))
                    + ", or a function such as logf");
        } else if (sizes.stream().anyMatch(size -> size < 1 || size > 1 << 30)) {
            throw new IllegalArgumentException("--sizes takes numbers from 1 to 2^30");
        }
        return report.publish(named.isPresent() ? run(named.get(), candidates) : waves(candidates), console);
    }

    private Report run(Suite chosen, List<Candidate> candidates) {
        return switch (chosen) {
            case KERNELS -> {
                List<MathFunction> functions = functions(candidates);
                yield ofSections(testbed -> kernels(testbed, functions, candidates));
            }
            case FUNCTIONS -> {
                List<MathFunction> functions = functions(candidates);
                yield ofSections(testbed -> List.of(FunctionRace.run(testbed, functions, stopwatch(testbed))));
            }
            case DENSE -> ofSections(testbed -> List.of(dense(testbed)));
            case PRODUCTS ->
                ofSections(testbed -> List.of(
                        ProductRace.run(testbed, device.threads, quick, stopwatch(testbed)),
                        IntegerProductRace.run(quick, stopwatch(testbed))));
            case SCORING ->
                ofSections(testbed -> List.of(ScoringRace.run(testbed, quick ? 20_000 : 200_000, stopwatch(testbed))));
            case INDEX ->
                ofSections(testbed -> List.of(IndexRace.run(testbed, quick ? 20_000 : 100_000, stopwatch(testbed))));
            case PYTORCH ->
                onDevice(testbed -> new PyTorchRace(testbed, quick).run("python3", device.threads, report.draft()));
            case OPERATIONS ->
                onDevice(testbed -> new OperationRace(testbed, quick).run("python3", device.threads, names));
            case MODELS ->
                onDevice(testbed ->
                        new ModelRace(testbed, device.threads, quick).run("python3", files(), report.draft()));
            case PREDICT -> ofSections(testbed -> List.of(predict(testbed, files())));
            case TEXT -> ofSections(_ -> text());
            case COLD -> ofSections(this::cold);
            case STATIC -> new StaticSuite().run(functions(candidates), candidates);
        };
    }

    private Report onDevice(Function<Testbed, Report> work) {
        try (Testbed testbed = device.openTestbed()) {
            return work.apply(testbed);
        }
    }

    private Report ofSections(Function<Testbed, List<Section>> work) {
        return onDevice(testbed -> testbed.report(work.apply(testbed), true));
    }

    private Stopwatch stopwatch(Testbed testbed) {
        return Stopwatch.of(testbed, quick);
    }

    private List<Path> files() {
        return names.stream().map(Path::of).toList();
    }

    private List<MathFunction> functions(List<Candidate> candidates) {
        if (names.isEmpty()) {
            names.add(candidates.isEmpty() && !quick ? "all" : "log");
        }
        return choice.functions(names);
    }

    private Report waves(List<Candidate> candidates) {
        names.addFirst(suite);
        List<MathFunction> functions = choice.functions(names);
        return ofSections(testbed -> functions.stream()
                .map(function -> new WaveSuite(testbed, function, quick)
                        .run(
                                Contenders.of(testbed, function, candidates),
                                partial -> report.draft().save(testbed.report(List.of(partial), false))))
                .toList());
    }

    private List<Section> text() {
        try (var jobs = new TextJobs(NewProcess.halfulp(), device.name, device.threads, quick)) {
            return jobs.run(files(), sizes);
        }
    }

    private Section dense(Testbed testbed) {
        return new DenseRace(testbed, stopwatch(testbed)).run(quick ? 1 << 18 : 1 << 24);
    }

    private Section predict(Testbed testbed, List<Path> models) {
        try (var jobs = new PredictJobs(NewProcess.halfulp(), testbed.device(), device.threads, "python3", quick)) {
            return jobs.run(models, sizes);
        }
    }

    private List<Section> cold(Testbed testbed) {
        try (var jobs = new WholeJobs(NewProcess.halfulp(), device.name, device.threads, "python3", quick)) {
            return List.of(
                    StartUp.run(NewProcess.java().getFirst(), NewProcess.halfulp(), device.name, quick),
                    FirstCalls.run(NewProcess.java(), testbed.device().name(), quick),
                    jobs.run());
        }
    }

    private List<Section> kernels(Testbed testbed, List<MathFunction> functions, List<Candidate> candidates) {
        Stopwatch stopwatch = stopwatch(testbed);
        MathFunction first = functions.getFirst();
        var sections = new ArrayList<Section>();
        sections.add(SizeSweep.run(
                testbed,
                first,
                Contenders.of(testbed, first, candidates),
                sizes.isEmpty() ? SizeSweep.sizes(quick) : sizes,
                stopwatch));
        report.draft().save(testbed.report(sections, false));
        sections.add(FunctionRace.run(testbed, functions, stopwatch));
        if (names.equals(List.of("all"))) {
            sections.add(dense(testbed));
        }
        return sections;
    }
}
