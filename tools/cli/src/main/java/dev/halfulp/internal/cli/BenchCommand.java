package dev.halfulp.internal.cli;

import dev.halfulp.internal.bench.Candidate;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.bench.check.ModelRace;
import dev.halfulp.internal.bench.check.OperationRace;
import dev.halfulp.internal.bench.check.PyTorchRace;
import dev.halfulp.internal.bench.cold.FirstCalls;
import dev.halfulp.internal.bench.cold.PredictJobs;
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
import dev.halfulp.internal.report.Section;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Runs a benchmark suite, with ours beside the vendor's.",
        footer = {
            "%nExamples:",
            "  halfulp bench logf --device cuda:0",
            "  halfulp bench kernels --device cpu --threads 1 --html report.html",
            "  halfulp bench static log"
        })
final class BenchCommand implements Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "SUITE",
            description = {
                "FN: the cost of a call on one wave.",
                "kernels: throughput of the whole device.",
                "functions, dense: those parts of that suite alone.",
                "products: matrix products beside OpenBLAS, and those of integers.",
                "scoring: top-k search beside Lucene and OpenBLAS.",
                "index: loading, and searches that the prefilter cannot help.",
                "pytorch: the public API beside PyTorch.",
                "operations: every shape beside NumPy and PyTorch.",
                "models: models beside ONNX Runtime, LightGBM or XGBoost.",
                "predict: whole predict jobs beside Python.",
                "text: tokenising and whole embed jobs beside Python.",
                "cold: first calls and whole jobs, in new processes.",
                "static: machine code; needs no GPU."
            })
    String suite;

    @Parameters(
            index = "1..*",
            paramLabel = "FN|FILE",
            description = {
                "The functions for kernels or static. Default: all.",
                "Words in the names of operations. Default: all.",
                "The files for models or predict. Default: sample models.",
                "The tokenisers, models and any .txt of sentences for text."
            })
    List<String> names = new ArrayList<>();

    @Option(names = "--quick", description = "Shorter runs and smaller sizes.")
    boolean quick;

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "N",
            description = "The sizes for kernels, by default 1 to 64M, or the rows for predict or text.")
    List<Integer> sizes = new ArrayList<>();

    @Mixin
    DeviceOptions device;

    @Mixin
    FunctionOptions choice;

    @Mixin
    ReportOutput report;

    @Override
    public int run(Console console) {
        report.prepare();
        List<Candidate> candidates = choice.candidates();
        boolean wave = !List.of(
                        "kernels",
                        "functions",
                        "dense",
                        "products",
                        "scoring",
                        "index",
                        "pytorch",
                        "operations",
                        "models",
                        "predict",
                        "text",
                        "cold",
                        "static")
                .contains(suite);
        if (wave && MathFunction.named(suite).isEmpty()) {
            throw new IllegalArgumentException("unknown suite " + FormatException.quote(suite)
                    + "; use kernels, functions, dense, products, scoring, index, pytorch, operations, models, predict, text, cold, static,"
                    + " or a function such as logf");
        } else if (sizes.stream().anyMatch(size -> size < 1 || size > 1 << 30)) {
            throw new IllegalArgumentException("--sizes takes numbers from 1 to 2^30");
        }
        if (suite.equals("models") || suite.equals("predict")) {
            try (Testbed testbed = device.openTestbed()) {
                List<Path> files = names.stream().map(Path::of).toList();
                return report.publish(
                        suite.equals("models")
                                ? new ModelRace(testbed, device.threads, quick).run("python3", files, report.draft())
                                : testbed.report(List.of(predict(testbed, files)), true),
                        console);
            }
        }
        if (suite.equals("operations")) {
            try (Testbed testbed = device.openTestbed()) {
                return report.publish(new OperationRace(testbed, quick).run("python3", device.threads, names), console);
            }
        }
        if (suite.equals("text")) {
            try (Testbed testbed = device.openTestbed();
                    var jobs = new TextJobs(NewProcess.halfulp(), device.name, device.threads, quick)) {
                return report.publish(
                        testbed.report(jobs.run(names.stream().map(Path::of).toList(), sizes), true), console);
            }
        }
        if (wave) {
            names.addFirst(suite);
        } else if (names.isEmpty()) {
            names.add(candidates.isEmpty() && !quick ? "all" : "log");
        }
        List<MathFunction> functions = choice.functions(names);
        if (suite.equals("static")) {
            return report.publish(new StaticSuite().run(functions, candidates), console);
        }
        try (Testbed testbed = device.openTestbed()) {
            if (suite.equals("pytorch")) {
                return report.publish(
                        new PyTorchRace(testbed, quick).run("python3", device.threads, report.draft()), console);
            }
            if (suite.equals("cold")) {
                return report.publish(testbed.report(cold(testbed), true), console);
            }
            List<Section> sections = wave
                    ? functions.stream()
                            .map(function -> new WaveSuite(testbed, function, quick)
                                    .run(
                                            Contenders.of(testbed, function, candidates),
                                            partial -> report.draft().save(testbed.report(List.of(partial), false))))
                            .toList()
                    : kernels(testbed, functions, candidates);
            return report.publish(testbed.report(sections, true), console);
        }
    }

    private Section predict(Testbed testbed, List<Path> models) {
        try (var jobs = new PredictJobs(NewProcess.halfulp(), testbed.device(), device.threads, "python3", quick)) {
            return jobs.run(models, sizes);
        }
    }

    private List<Section> cold(Testbed testbed) {
        try (var jobs = new WholeJobs(NewProcess.halfulp(), device.name, device.threads, "python3", quick)) {
            return List.of(FirstCalls.run(NewProcess.java(), testbed.device().name(), quick), jobs.run());
        }
    }

    private List<Section> kernels(Testbed testbed, List<MathFunction> functions, List<Candidate> candidates) {
        var stopwatch = Stopwatch.of(testbed, quick);
        MathFunction first = functions.getFirst();
        Supplier<Section> dense = () -> new DenseRace(testbed, stopwatch).run(quick ? 1 << 18 : 1 << 24);
        if (suite.equals("dense")) {
            return List.of(dense.get());
        }
        if (suite.equals("functions")) {
            return List.of(FunctionRace.run(testbed, functions, stopwatch));
        }
        if (suite.equals("products")) {
            return List.of(
                    ProductRace.run(testbed, device.threads, quick, stopwatch),
                    IntegerProductRace.run(quick, stopwatch));
        }
        if (suite.equals("index")) {
            return List.of(IndexRace.run(testbed, quick ? 20_000 : 100_000, stopwatch));
        }
        if (suite.equals("scoring")) {
            return List.of(ScoringRace.run(testbed, quick ? 20_000 : 200_000, stopwatch));
        }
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
            sections.add(dense.get());
        }
        return sections;
    }
}
