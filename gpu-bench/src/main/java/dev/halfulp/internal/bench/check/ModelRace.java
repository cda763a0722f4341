package dev.halfulp.internal.bench.check;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.bench.Testbed;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.ToolException;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Models beside ONNX Runtime, or beside the booster that saved them. Where that is absent, ours are timed alone. */
public final class ModelRace {
    private final Testbed testbed;
    private final int threads;
    private final boolean quick;

    /** On the CPU, both sides have that many threads. */
    public ModelRace(Testbed testbed, int threads, boolean quick) {
        this.testbed = testbed;
        this.threads = threads;
        this.quick = quick;
    }

    /** Times some files, or else sample models. */
    public Report run(String python, List<Path> files, Draft draft) {
        ModelPeer peer;
        try {
            peer = new ModelPeer(python, testbed.device().name(), threads);
        } catch (ToolException absence) {
            return run(
                    "absent: " + absence.getMessage(),
                    () -> {
                        throw absence;
                    },
                    files,
                    draft);
        }
        try (peer) {
            return run(peer.version(), () -> peer, files, draft);
        }
    }

    private Report run(String version, Supplier<ModelPeer> peer, List<Path> files, Draft draft) {
        var section = Section.of(
                "models",
                "Models beside their own runtimes (" + version + ")",
                "Milliseconds for a call, from inputs on the host to outputs on the host. The two sides take turns, and a figure is the"
                        + " median of the turns. A model that takes missing values gets 5% of them. Loading opens the device anew, and ends with the first result. The difference is the"
                        + " largest between the outputs, relative for values above 1. A device other than cpu must give the bits of cpu.",
                "work",
                "ours",
                "theirs",
                "ratio",
                "difference",
                "note");
        try (var folder = new Workspace()) {
            List<ModelJobs.Job> jobs = files.isEmpty()
                    ? ModelJobs.samples(folder, quick)
                    : files.stream()
                            .flatMap(file -> ModelJobs.of(testbed.device(), file).stream())
                            .toList();
            return Checklist.run(
                    testbed,
                    section,
                    jobs.stream()
                            .map(job -> new Checklist.Item(job.name(), () -> race(job, peer)))
                            .toList(),
                    draft);
        }
    }

    private List<Object> race(ModelJobs.Job job, Supplier<ModelPeer> peer) {
        Path file = job.file().get();
        try (Model model = ModelJobs.load(testbed.device(), file, job.precision())) {
            Map<String, Tensor> inputs = job.inputs(model);
            Map<String, Tensor> outputs = model.run(inputs);
            if (!testbed.isCpu()) {
                requireBitsOfCpu(file, job.precision(), inputs, outputs);
            }
            LongSupplier ours = job.loads()
                    ? () -> timeLoading(file, job.precision(), inputs)
                    : () -> {
                        long start = System.nanoTime();
                        model.run(inputs);
                        return System.nanoTime() - start;
                    };
            try {
                ModelPeer runtime = peer.get();
                ModelPeer.Reply first = runtime.load(file, inputs, outputs);
                List<Measurement> times = inTurns(
                        job,
                        ours,
                        job.loads() ? () -> runtime.load(file, inputs, Map.of()).nanos() : runtime::run);
                return List.of(
                        times.getFirst(),
                        times.getLast(),
                        times.getFirst().over(times.getLast()),
                        first.difference(),
                        first.provider());
            } catch (ToolException e) {
                return List.of(
                        inTurns(job, ours).getFirst(),
                        Section.ABSENT,
                        Section.ABSENT,
                        Section.ABSENT,
                        Checklist.skipped(e.getMessage()));
            }
        }
    }

    private long timeLoading(Path file, Precision precision, Map<String, Tensor> inputs) {
        long start = System.nanoTime();
        try (Device device = Device.open(testbed.device().name(), threads, Long.MAX_VALUE);
                Model model = ModelJobs.load(device, file, precision)) {
            model.run(inputs);
            return System.nanoTime() - start;
        }
    }

    private static void requireBitsOfCpu(
            Path file, Precision precision, Map<String, Tensor> inputs, Map<String, Tensor> outputs) {
        try (Device cpu = Device.open("cpu");
                Model model = ModelJobs.load(cpu, file, precision)) {
            model.run(inputs).forEach((name, expected) -> {
                if (!Arrays.equals(expected.toStringArray(), outputs.get(name).toStringArray())) {
                    throw new AssertionError("the output '" + name + "' differs from that of cpu");
                }
            });
        }
    }

    /** A first turn only warms each side. */
    private List<Measurement> inTurns(ModelJobs.Job job, LongSupplier... sides) {
        int turns = quick ? 1 : job.loads() ? 3 : 7;
        long nanos = job.loads() ? 0 : quick ? 10_000_000 : 100_000_000;
        Arrays.stream(sides).forEach(side -> median(side, 10 * nanos));
        var millis = new double[sides.length][turns];
        for (int turn = 0; turn < turns; turn++) {
            for (int side = 0; side < sides.length; side++) {
                millis[side][turn] = median(sides[side], nanos) / 1e6;
            }
        }
        return Arrays.stream(millis).map(Measurement::of).toList();
    }

    private static double median(LongSupplier side, long nanos) {
        return Measurement.of(new CallTimer(0, nanos, 1)
                        .repeat(side, nanos).stream()
                                .mapToDouble(Long::doubleValue)
                                .toArray())
                .value();
    }
}
