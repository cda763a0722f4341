package dev.halfulp.internal.bench.cold;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.ToolException;
import dev.halfulp.internal.toolchain.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Whole commands, from the start of the process to its exit, beside the NumPy scripts that do the same. */
public final class WholeJobs implements AutoCloseable {
    /** A tilde stands for the folder of the files, which Python has as {@code d}. Each side saves its result as {@code out}. */
    private record Job(String name, String ours, String theirs, boolean replaces) {}

    private static final String EVAL = "eval log(x)*exp(x)+tanh(x) x=~x.npy";
    private static final String NUMPY_EVAL =
            "x = np.load(d + 'x.npy'); np.save(out, np.log(x) * np.exp(x) + np.tanh(x))";
    private static final String NUMPY_KNN = """
            s = np.load(d + 'queries.npy') @ np.load(d + 'base.npy').T
            top = np.argpartition(s, -10, axis=1)[:, -10:]
            top = np.take_along_axis(top, np.argsort(-np.take_along_axis(s, top, 1), axis=1), 1)
            np.save(out, np.stack([*np.indices(top.shape), top, np.take_along_axis(s, top, 1)], -1).reshape(-1, 4))
            """;

    private final Workspace workspace = new Workspace();
    private final List<String> halfulp;
    private final List<String> deviceOptions;
    private String python;
    private final Map<String, String> environment;
    private final boolean quick;

    /** Takes the words that start our command, and the Python to look for NumPy in. */
    public WholeJobs(List<String> halfulp, String device, int threads, String python, boolean quick) {
        this.halfulp = halfulp;
        this.deviceOptions = List.of("--device", device, "--threads", "" + threads);
        this.python = python;
        this.environment = Map.of("OPENBLAS_NUM_THREADS", "" + threads, "MKL_NUM_THREADS", "" + threads);
        this.quick = quick;
    }

    public Section run() {
        long floats = quick ? 1 << 16 : 1 << 25;
        long rows = quick ? 1000 : 100_000;
        workspace.write("small.csv", "0.5\n0.25\n0.125\n0.125\n");
        write("x.npy", List.of(floats), 0.1, 10);
        write("base.npy", List.of(rows, 768L), -1, 1);
        write("queries.npy", List.of(256L, 768L), -1, 1);
        WholeFile.write(
                workspace.path("table.csv"), new ArrayWriter(random(List.of(2 * rows, 30L), -4, 4), false)::writeText);
        JobFiles.flush(workspace.path("table.csv"));
        String peer;
        boolean present = true;
        try {
            python = Interpreter.behind(python, workspace.path("log"));
            peer = "NumPy " + numpy("print(np.__version__)").output().strip();
        } catch (ToolException absence) {
            peer = "NumPy (absent: " + absence.getMessage() + ")";
            present = false;
        }
        var section = Section.of(
                "whole_jobs",
                "Whole jobs beside " + peer,
                "Seconds from the start of a process to its exit, as medians of " + rounds()
                        + " runs in which the two sides take turns. The inputs are in the page cache. Agreement is the"
                        + " share of the two results' numbers that are within 1e-4 of each other, relatively or absolutely.",
                "work",
                "halfulp",
                "NumPy",
                "ratio",
                "agreement");
        for (Job job : List.of(
                new Job(
                        "eval of a small CSV file",
                        "eval -sum(p*log(p)) p=~small.csv",
                        "p = np.loadtxt(d + 'small.csv'); np.save(out, -np.sum(p * np.log(p)))",
                        false),
                new Job(
                        "eval of a CSV file of " + 2 * rows + " x 30",
                        "eval tanh(x) x=~table.csv",
                        "np.save(out, np.tanh(np.loadtxt(d + 'table.csv', np.float32, delimiter=',')))",
                        false),
                new Job("eval of " + floats + " floats", EVAL, NUMPY_EVAL, false),
                new Job("the same, replacing its output", EVAL, NUMPY_EVAL, true),
                new Job(
                        "knn, 256 queries over " + rows + " x 768",
                        "knn --base ~base.npy --queries ~queries.npy -k 10 --metric dot",
                        NUMPY_KNN,
                        false))) {
            race(job, present, section);
        }
        return section;
    }

    private int rounds() {
        return quick ? 1 : 5;
    }

    private void race(Job job, boolean withNumpy, Section section) {
        var command = new ArrayList<>(halfulp);
        Stream.of((job.ours() + " -o ~ours.npy").split(" ")).forEach(word -> command.add(word.replace("~", folder())));
        command.addAll(deviceOptions);
        var ours = new ArrayList<Run>();
        var theirs = new ArrayList<Run>();
        for (int round = 0; round < rounds(); round++) {
            prepare("ours.npy", job);
            ours.add(Run.of(command, environment, workspace.path("log")));
            if (withNumpy) {
                prepare("theirs.npy", job);
                theirs.add(numpy(job.theirs()));
            }
        }
        double time = Run.median(ours, Run::seconds);
        if (withNumpy) {
            double peer = Run.median(theirs, Run::seconds);
            section.add(
                    job.name(),
                    time,
                    peer,
                    time / peer,
                    JobFiles.agreement(workspace.path("ours.npy"), workspace.path("theirs.npy")));
        } else {
            section.add(job.name(), time, Section.ABSENT, Section.ABSENT, Section.ABSENT);
        }
    }

    /** Leaves no output, or one that is on the disk already, so that no run pays for writing an earlier one's. */
    private void prepare(String output, Job job) {
        try {
            if (job.replaces()) {
                JobFiles.flush(workspace.path(output));
            } else {
                Files.deleteIfExists(workspace.path(output));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Run numpy(String script) {
        String start = "import sys, numpy as np\nd = sys.argv[1]\nout = d + 'theirs.npy'\n";
        return Run.of(List.of(python, "-c", start + script, folder()), environment, workspace.path("log"));
    }

    private String folder() {
        return workspace.path("") + "/";
    }

    private void write(String name, List<Long> shape, double least, double most) {
        WholeFile.write(workspace.path(name), new ArrayWriter(random(shape, least, most), false)::writeNpy);
        JobFiles.flush(workspace.path(name));
    }

    private static NdArray random(List<Long> shape, double least, double most) {
        NdArray array = NdArray.allocate(shape, DType.F32);
        var random = new SplittableRandom(shape.hashCode());
        for (long i = 0; i < array.length(); i++) {
            array.data().setAtIndex(JAVA_FLOAT, i, (float) random.nextDouble(least, most));
        }
        return array;
    }

    @Override
    public void close() {
        workspace.close();
    }
}
