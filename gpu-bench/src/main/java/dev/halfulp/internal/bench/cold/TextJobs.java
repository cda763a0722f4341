package dev.halfulp.internal.bench.cold;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.text.model.ModelFolder;
import dev.halfulp.internal.toolchain.ToolException;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.text.Tokenizer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tokenising beside Hugging Face's library, and whole runs of {@code embed} beside that and ONNX Runtime. */
public final class TextJobs implements AutoCloseable {
    private static final int MAX_TOKENS = 256;
    private static final int PASSES = 5;

    private final Workspace workspace = new Workspace();
    private final Path sentences = workspace.path("sentences.txt");
    private final List<String> halfulp;
    private final String device;
    private final int threads;
    private final boolean quick;
    private String python = "python3";
    private boolean withPeer = true;

    /** Takes the words that start our command. */
    public TextJobs(List<String> halfulp, String device, int threads, boolean quick) {
        this.halfulp = halfulp;
        this.device = device;
        this.threads = threads;
        this.quick = quick;
    }

    /** Takes tokenisers (.json), models, and at most one file with a sentence on each line (.txt). */
    public List<Section> run(List<Path> files, List<Integer> sizes) {
        List<Path> tokenizers = named(files, ".*\\.json");
        List<Path> models = named(files, ".*(?<!\\.json|\\.txt)");
        if (tokenizers.isEmpty() && models.isEmpty()) {
            throw new IllegalArgumentException("name a tokenizer.json or a model's folder to time");
        }
        try {
            String peer = prepare(named(files, ".*\\.txt"), sizes.isEmpty() ? (quick ? 100 : 6000) : sizes.getFirst());
            var sections = new ArrayList<Section>();
            if (!tokenizers.isEmpty()) {
                sections.add(tokenizing(tokenizers, peer));
            }
            if (!models.isEmpty()) {
                sections.add(embedding(models, peer));
            }
            return sections;
        } catch (IOException e) {
            throw new FormatException(files.toString(), e);
        }
    }

    private static List<Path> named(List<Path> files, String pattern) {
        return files.stream().filter(file -> file.toString().matches(pattern)).toList();
    }

    /** Writes the sentences, and gives the peer's name. */
    private String prepare(List<Path> own, int count) throws IOException {
        try (InputStream script = TextJobs.class.getResourceAsStream("text.py")) {
            Files.copy(script, workspace.path("text.py"));
        }
        if (own.isEmpty()) {
            theirs(Map.of(), "sentences", count, sentences);
        } else {
            try (Stream<String> lines = Files.lines(own.getFirst())) {
                Files.write(
                        sentences,
                        lines.filter(line -> !line.isEmpty()).limit(count).toList());
            }
        }
        try {
            python = Interpreter.behind(python, workspace.path("log"));
            return theirs(Map.of(), "versions").output().strip();
        } catch (ToolException absence) {
            withPeer = false;
            return "tokenizers and ONNX Runtime (absent: " + absence.getMessage() + ")";
        }
    }

    private Section tokenizing(List<Path> files, String peer) throws IOException {
        var section = Section.of(
                "tokenizing",
                "Tokenising beside " + peer,
                "Microseconds for a sentence on one thread, as medians of " + PASSES
                        + " passes after a warm-up. The peer"
                        + " is encode_batch_fast. The check compares the sums of all ids.",
                "tokenizer",
                "sentences",
                "halfulp",
                "Python",
                "ratio",
                "same ids");
        List<String> texts = Files.readAllLines(sentences);
        for (Path file : files) {
            Tokenizer tokenizer = Tokenizer.load(file);
            var seconds = new double[quick ? PASSES : 4 * PASSES];
            long sum = 0;
            for (int pass = 0; pass < seconds.length; pass++) {
                long start = System.nanoTime();
                sum = texts.stream()
                        .map(tokenizer::encode)
                        .flatMapToInt(IntStream::of)
                        .asLongStream()
                        .sum();
                seconds[pass] = (double) (System.nanoTime() - start) / 1e9;
            }
            double unit = texts.size() / 1e6;
            Measurement ours = Measurement.of(Arrays.copyOfRange(seconds, seconds.length - PASSES, seconds.length));
            if (!withPeer) {
                section.add(
                        file.toString(), texts.size(), ours.over(unit), Section.ABSENT, Section.ABSENT, Section.ABSENT);
                continue;
            }
            Run run = theirs(Map.of("TOKENIZERS_PARALLELISM", "false"), "tokenize", file, sentences, PASSES);
            Measurement theirs = Measurement.of(
                    IntStream.rangeClosed(1, PASSES).mapToDouble(run::number).toArray());
            section.add(
                    file.toString(),
                    texts.size(),
                    ours.over(unit),
                    theirs.over(unit),
                    ours.over(theirs),
                    run.number(0) == (double) sum ? "yes" : "no");
        }
        return section;
    }

    private Section embedding(List<Path> models, String peer) throws IOException {
        int rounds = quick ? 1 : 3;
        var section = Section.of(
                "embed_jobs",
                "Whole embed jobs beside " + peer,
                "Seconds from the start of a process to its exit, as medians of " + rounds
                        + " runs in which the sides take"
                        + " turns. Each reads a sentence from each line, and writes the mean of its tokens' vectors to a .npy"
                        + " file. Python runs the same model on the CPU, in batches of 32 that are sorted by length. The cosine"
                        + " is the least between the two sides' vectors.",
                "model",
                "precision",
                "sentences",
                "halfulp",
                "Python",
                "ratio",
                "cosine");
        List<String> precisions = List.of("full", "fixed16");
        Path theirFile = workspace.path("theirs.npy");
        for (Path model : models) {
            var folder = new ModelFolder(model);
            var ours = new double[precisions.size()][rounds];
            var theirs = new double[rounds];
            for (int round = 0; round < rounds; round++) {
                for (int k = 0; k < ours.length; k++) {
                    ours[k][round] = ours(model, precisions.get(k)).seconds();
                }
                if (withPeer) {
                    theirs[round] = theirs(
                                    Map.of(),
                                    "embed",
                                    folder.tokenizer(),
                                    sentences,
                                    folder.network(),
                                    MAX_TOKENS,
                                    threads,
                                    theirFile)
                            .seconds();
                }
            }
            for (int k = 0; k < ours.length; k++) {
                NdArray vectors = JobFiles.read(workspace.path(precisions.get(k) + ".npy"));
                section.add(
                        model.toString(),
                        precisions.get(k),
                        vectors.shape().getFirst(),
                        Measurement.of(ours[k]),
                        withPeer ? Measurement.of(theirs) : Section.ABSENT,
                        withPeer ? Measurement.of(ours[k]).over(Measurement.of(theirs)) : Section.ABSENT,
                        withPeer
                                ? String.format(Locale.ROOT, "%.7f", leastCosine(vectors, JobFiles.read(theirFile)))
                                : Section.ABSENT);
            }
        }
        return section;
    }

    private static double leastCosine(NdArray a, NdArray b) {
        long width = a.shape().getLast();
        double least = 1;
        for (long start = 0; start < a.length(); start += width) {
            double product = 0;
            double squares = 0;
            for (long at = start; at < start + width; at++) {
                product += a.get(at) * b.get(at);
                squares += a.get(at) * a.get(at);
            }
            least = Math.min(least, product / Math.sqrt(squares));
        }
        return least;
    }

    private Run ours(Path model, String precision) {
        var command = new ArrayList<>(halfulp);
        command.addAll(List.of("embed", "--model=" + model, "--data=" + sentences, "--pooling=mean", "--prompt="));
        command.addAll(List.of("--max-tokens=" + MAX_TOKENS, "--device=" + device, "--threads=" + threads));
        command.add("--precision=" + precision);
        command.add("--output=" + workspace.path(precision + ".npy"));
        return Run.of(command, Map.of(), workspace.path("log"));
    }

    private Run theirs(Map<String, String> environment, Object... arguments) {
        var command = new ArrayList<>(List.of(python, workspace.path("text.py").toString()));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        return Run.of(command, environment, workspace.path("log"));
    }

    @Override
    public void close() {
        workspace.close();
    }
}
