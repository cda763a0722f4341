package dev.halfulp.internal.bench.cold;

import dev.halfulp.Device;
import dev.halfulp.internal.bench.PythonLibraries;
import dev.halfulp.internal.conformance.SampleBoosters;
import dev.halfulp.internal.conformance.SampleModels;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.DataFiles;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.internal.formats.table.TableWriter;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.ToolException;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.TensorInfo;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Whole runs of {@code predict}, from a file to a file, beside a Python script that uses pyarrow and the model's own runtime. */
public final class PredictJobs implements AutoCloseable {
    private static final int SAMPLE_FEATURES = 30;

    private final Workspace workspace = new Workspace();
    private final List<String> halfulp;
    private final Device device;
    private final int threads;
    private String python;
    private final boolean quick;

    /** Takes the words that start our command, and the Python to look for the peer in. */
    public PredictJobs(List<String> halfulp, Device device, int threads, String python, boolean quick) {
        this.halfulp = halfulp;
        this.device = device;
        this.threads = threads;
        this.python = python;
        this.quick = quick;
    }

    /** With no models or no sizes it takes its own. */
    public Section run(List<Path> models, List<Integer> sizes) {
        try {
            return race(
                    models.isEmpty() ? samples() : models,
                    !sizes.isEmpty() ? sizes : quick ? List.of(5000) : List.of(100_000, 1_000_000));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Path> samples() throws IOException {
        Path trees = Files.write(workspace.path("trees.onnx"), SampleModels.boostedTrees(300, 6, SAMPLE_FEATURES));
        return quick
                ? List.of(trees)
                : List.of(
                        trees,
                        Files.write(workspace.path("logistic.onnx"), SampleModels.network(SAMPLE_FEATURES, 2)),
                        Files.write(workspace.path("lightgbm.txt"), new SampleBoosters(200, 7, 0).asLightGbm()));
    }

    private Section race(List<Path> models, List<Integer> sizes) throws IOException {
        try (InputStream script = PredictJobs.class.getResourceAsStream("predict.py")) {
            Files.copy(script, workspace.path("predict.py"));
        }
        var peers = new StringJoiner("; ");
        var present = new HashSet<String>();
        for (String library :
                models.stream().map(PythonLibraries::of).distinct().toList()) {
            try {
                python = Interpreter.behind(python, workspace.path("log"));
                peers.add(theirs(library).output().strip());
                present.add(library);
            } catch (ToolException absence) {
                peers.add(library + " and pyarrow (absent: " + absence.getMessage() + ")");
            }
        }
        var section = Section.of(
                "predict_jobs",
                "Whole predict jobs beside " + peers,
                "Seconds from the start of a process to its exit, as medians of " + rounds()
                        + " runs in which the two sides take turns. Each streams an id and Gaussian features from a file in"
                        + " the page cache, and writes ids and labels in the same format. Python scores on the CPU. Memory is"
                        + " the most that a process held, apart from mapped files. Agreement is the share of the two results'"
                        + " numbers that are within 1e-4 of each other, relatively or absolutely.",
                "model",
                "format",
                "rows",
                "halfulp",
                "Python",
                "ratio",
                "halfulp MB",
                "Python MB",
                "agreement");
        for (Path model : models) {
            int features = featuresOf(model);
            for (Format format : List.of(Format.PARQUET, Format.CSV)) {
                for (int rows : sizes) {
                    race(
                            model,
                            format,
                            rows,
                            table(format, rows, features),
                            present.contains(PythonLibraries.of(model)),
                            section);
                }
            }
        }
        return section;
    }

    private int rounds() {
        return quick ? 1 : 3;
    }

    private void race(Path model, Format format, int rows, Path data, boolean withPeer, Section section)
            throws IOException {
        Path ourResult = path("ours", format);
        Path theirResult = path("theirs", format);
        var command = new ArrayList<>(halfulp);
        command.addAll(List.of("predict", "--model=" + model, "--data=" + data, "--id-column=id"));
        command.addAll(List.of("--output=" + ourResult, "--device=" + device.name(), "--threads=" + threads));
        var ours = new ArrayList<Run>();
        var theirs = new ArrayList<Run>();
        for (int round = 0; round < rounds(); round++) {
            Files.deleteIfExists(ourResult);
            Files.deleteIfExists(theirResult);
            ours.add(Run.of(command, Map.of(), workspace.path("log")));
            if (withPeer) {
                theirs.add(theirs(PythonLibraries.of(model), model, data, theirResult, threads));
            }
        }
        section.add(
                model.getFileName().toString(),
                nameOf(format),
                rows,
                time(ours),
                withPeer ? time(theirs) : Section.ABSENT,
                withPeer ? time(ours).over(time(theirs)) : Section.ABSENT,
                megabytes(ours),
                megabytes(theirs),
                withPeer ? JobFiles.agreement(ourResult, theirResult) : Section.ABSENT);
    }

    private Run theirs(Object... arguments) {
        List<String> command = Stream.concat(Stream.of(python, workspace.path("predict.py")), Stream.of(arguments))
                .map(Object::toString)
                .toList();
        return Run.of(command, Map.of(), workspace.path("log"));
    }

    private static Measurement time(List<Run> runs) {
        return Measurement.of(runs.stream().mapToDouble(Run::seconds).toArray());
    }

    private static Object megabytes(List<Run> runs) {
        long most = runs.stream().mapToLong(Run::bytes).max().orElse(0);
        return most > 0 ? most / 1_000_000 : Section.ABSENT;
    }

    private int featuresOf(Path file) throws IOException {
        try (Model model = Model.load(device, file)) {
            List<TensorInfo> inputs = model.inputs();
            List<Long> shape = inputs.size() == 1
                            && (inputs.getFirst().type() == ElementType.F32
                                    || !PythonLibraries.of(file).equals("onnxruntime"))
                    ? inputs.getFirst().shape().orElse(List.of())
                    : List.of();
            if (shape.size() != 2 || shape.getLast() < 1) {
                throw new IllegalArgumentException("cannot make up rows for " + file + ": it must take one F32 matrix");
            }
            return Math.toIntExact(shape.getLast());
        }
    }

    private Path table(Format format, int rows, int features) {
        Path file = path(rows + "x" + features, format);
        if (Files.exists(file)) {
            return file;
        }
        var fields = new ArrayList<>(List.of(new Field("id", Field.Kind.INTEGER)));
        while (fields.size() <= features) {
            fields.add(new Field("f" + (fields.size() - 1), Field.Kind.F32));
        }
        WholeFile.write(file, out -> {
            var random = new SplittableRandom(1);
            try (TableWriter table = DataFiles.writer(out, format, fields)) {
                for (int row = 0; row < rows; row++) {
                    table.text(Integer.toString(row));
                    for (int column = 0; column < features; column++) {
                        table.number((float) random.nextGaussian());
                    }
                }
                table.finish();
            }
        });
        JobFiles.flush(file);
        return file;
    }

    private Path path(String stem, Format format) {
        return workspace.path(stem + "." + nameOf(format));
    }

    private static String nameOf(Format format) {
        return format.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void close() {
        workspace.close();
    }
}
