package dev.halfulp.internal.bench.check;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.bench.PythonLibraries;
import dev.halfulp.internal.conformance.SampleBoosters;
import dev.halfulp.internal.conformance.SampleImageModels;
import dev.halfulp.internal.conformance.SampleLoopModels;
import dev.halfulp.internal.conformance.SampleModels;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The models that are timed beside their peers, and their inputs. */
final class ModelJobs {
    private static final int ROWS = 20_480;
    private static final double MISSING = 0.05;

    /**
     * One row of the table.
     *
     * @param tokens those of each sentence, or 0 for a model that takes a table or images
     * @param loads whether the time is that of loading and the first run
     * @param categorical how many of the last columns hold categories
     */
    record Job(
            String model,
            Supplier<Path> file,
            int rows,
            int tokens,
            boolean loads,
            int categorical,
            Precision precision) {
        Job(String model, Supplier<Path> file, int rows, int tokens, boolean loads, int categorical) {
            this(model, file, rows, tokens, loads, categorical, Precision.FULL);
        }

        Job(String model, Supplier<Path> file, int rows, int tokens, boolean loads) {
            this(model, file, rows, tokens, loads, 0);
        }

        Job inFixed16() {
            return new Job(model + " in fixed16", file, rows, tokens, loads, categorical, Precision.FIXED16);
        }

        String name() {
            return model + ", "
                    + (loads
                            ? "loading"
                            : tokens > 0 ? rows + " x " + tokens + " tokens" : rows + (rows == 1 ? " row" : " rows"));
        }

        /** With missing values, if the model makes numbers of those. */
        Map<String, Tensor> inputs(Model loaded) {
            boolean takesMissing = tokens == 0
                    && loaded.run(inputs(loaded, 1, 1)).values().stream()
                            .filter(output -> output.type() != ElementType.STRING)
                            .flatMapToDouble(output -> Arrays.stream(output.toDoubleArray()))
                            .noneMatch(Double::isNaN);
            return inputs(loaded, rows, takesMissing ? MISSING : 0);
        }

        /** Gaussian features; or random words, with a mask of ones and the token types 0; or bags of them, of random sizes. */
        private Map<String, Tensor> inputs(Model loaded, int rows, double missing) {
            var inputs = new LinkedHashMap<String, Tensor>();
            for (TensorInfo input : loaded.inputs()) {
                int seed = inputs.size();
                if (input.name().equals("offsets") && tokens > 0) {
                    long[] offsets = LongStream.concat(
                                    LongStream.of(0),
                                    new SplittableRandom(seed)
                                            .longs(rows - 1, 0, (long) rows * tokens)
                                            .sorted())
                            .toArray();
                    inputs.put(input.name(), Tensor.of(offsets, rows));
                } else if (tokens > 0 && input.type() == ElementType.INT64) {
                    boolean isList =
                            input.shape().filter(shape -> shape.size() == 1).isPresent();
                    int least = input.name().contains("mask") ? 1 : 0;
                    int bound = input.name().matches(".*(mask|type).*") ? least + 1 : 1000;
                    inputs.put(
                            input.name(),
                            Tensor.of(
                                    new SplittableRandom(seed)
                                            .longs((long) rows * tokens, least, bound)
                                            .toArray(),
                                    isList ? new long[] {(long) rows * tokens} : new long[] {rows, tokens}));
                } else {
                    long[] shape = input.shape().orElseThrow().stream()
                            .mapToLong(Long::longValue)
                            .toArray();
                    shape[0] = rows;
                    int columns = Shapes.length(shape, 1, shape.length);
                    var random = new SplittableRandom(seed);
                    var values = new float[rows * columns];
                    for (int k = 0; k < values.length; k++) {
                        values[k] = random.nextDouble() < missing
                                ? Float.NaN
                                : k % columns < columns - categorical
                                        ? (float) random.nextGaussian()
                                        : random.nextInt(SampleBoosters.CATEGORIES);
                    }
                    inputs.put(input.name(), Tensor.of(values, shape));
                }
            }
            return inputs;
        }
    }

    private ModelJobs() {}

    /** Models with random weights, which are written to a folder when they are first needed. */
    static List<Job> samples(Workspace folder, boolean quick) {
        int shrink = quick ? 16 : 1;
        var jobs = new ArrayList<Job>();
        Supplier<Path> boosted = file(folder, "boosted.onnx", () -> SampleModels.boostedTrees(300 / shrink, 6, 30));
        jobs.add(new Job("boosted trees", boosted, ROWS / shrink, 0, false));
        jobs.add(new Job("boosted trees", boosted, 1, 0, false));
        Supplier<Path> uneven = file(folder, "uneven.onnx", () -> new SampleBoosters(200 / shrink, 7, 0).asOnnx());
        jobs.add(new Job("LightGBM's default trees in ONNX", uneven, ROWS / shrink, 0, false));
        var sets = new SampleBoosters(100 / shrink, 6, 3);
        jobs.add(new Job(
                "categorical splits in ONNX", file(folder, "sets.onnx", sets::asOnnx), ROWS / shrink, 0, false, 3));
        jobs.add(new Job(
                "categorical splits in LightGBM's file",
                file(folder, "sets.txt", sets::asLightGbm),
                ROWS / shrink,
                0,
                false,
                3));
        jobs.add(new Job(
                "deep forest",
                file(folder, "forest.onnx", () -> SampleModels.forest(100 / shrink, 2000 / shrink, 30, 3)),
                ROWS / shrink,
                0,
                false));
        jobs.add(new Job(
                "network",
                file(folder, "network.onnx", () -> SampleModels.network(64, 512, 256, 10)),
                4096 / shrink,
                0,
                false));
        jobs.addAll(encoder(
                "encoder",
                file(
                        folder,
                        "encoder.onnx",
                        () -> quick
                                ? SampleModels.encoder(1000, 1, 2, 32)
                                : SampleModels.encoder(30_522, 6, 12, 384))));
        Supplier<Path> lstm = file(folder, "lstm.onnx", () -> SampleLoopModels.lstm(256 / shrink));
        jobs.add(new Job("two-layer LSTM", lstm, 32 / shrink, 64 / shrink, false));
        jobs.add(new Job("two-layer LSTM", lstm, 1, 64 / shrink, false));
        jobs.add(new Job(
                "recommender",
                file(folder, "recommender.onnx", () -> SampleLoopModels.recommender(64 / shrink)),
                1024 / shrink,
                20,
                false));
        jobs.add(new Job(
                "SVM",
                file(folder, "svm.onnx", () -> SampleLoopModels.supportVectors(2000 / shrink, 30)),
                2048 / shrink,
                0,
                false));
        int side = quick ? 32 : 224;
        int divisor = quick ? 8 : 1;
        var resNet = new Job(
                "ResNet-50", file(folder, "resnet.onnx", () -> SampleImageModels.resNet50(side, divisor)), 8, 0, false);
        jobs.add(resNet);
        jobs.add(resNet.inFixed16());
        jobs.add(new Job(
                "MobileNetV2",
                file(folder, "mobilenet.onnx", () -> SampleImageModels.mobileNetV2(side, divisor)),
                8,
                0,
                false));
        jobs.add(new Job(
                "ViT-B/16",
                file(folder, "vit.onnx", () -> SampleImageModels.visionTransformer(side, divisor)),
                2,
                0,
                false));
        return jobs;
    }

    /** The jobs for a user's model. */
    static List<Job> of(Device device, Path file) {
        String name = file.getFileName().toString();
        List<TensorInfo> inputs;
        try (Model model = load(device, file, Precision.FULL)) {
            inputs = model.inputs();
        }
        if (inputs.stream().allMatch(input -> input.type() == ElementType.INT64)) {
            return encoder(name, () -> file);
        } else if (inputs.stream()
                .allMatch(input -> (input.type() == ElementType.F32
                                || (input.type() == ElementType.F64
                                        && PythonLibraries.of(file).equals("lightgbm")))
                        && input.shape()
                                .filter(shape -> shape.size() == 2 && shape.getLast() > 0)
                                .isPresent())) {
            return List.of(
                    new Job(name, () -> file, ROWS, 0, false),
                    new Job(name, () -> file, 1, 0, false),
                    new Job(name, () -> file, 1, 0, true));
        } else if (inputs.stream().allMatch(ModelJobs::takesImages)) {
            return List.of(
                    new Job(name, () -> file, 8, 0, false),
                    new Job(name, () -> file, 1, 0, false),
                    new Job(name, () -> file, 1, 0, true));
        }
        throw new IllegalArgumentException("cannot make up inputs for " + file
                + ": they must be all F32 matrices, all F32 images of a fixed size or all INT64 tokens");
    }

    private static boolean takesImages(TensorInfo input) {
        List<Long> shape = input.shape().orElse(List.of());
        return input.type() == ElementType.F32
                && shape.size() > 2
                && shape.getFirst() < 0
                && shape.lastIndexOf(-1L) == 0;
    }

    static Model load(Device device, Path file, Precision precision) {
        try {
            return Model.load(device, file, precision);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Job> encoder(String name, Supplier<Path> file) {
        List<Job> runs = List.of(
                new Job(name, file, 16, 64, false),
                new Job(name, file, 1, 16, false),
                new Job(name, file, 8, 256, false));
        var jobs = new ArrayList<>(runs);
        jobs.add(new Job(name, file, 1, 16, true));
        runs.forEach(job -> jobs.add(job.inFixed16()));
        return jobs;
    }

    private static Supplier<Path> file(Workspace folder, String name, Supplier<byte[]> contents) {
        return () -> {
            Path file = folder.path(name);
            try {
                return Files.exists(file) ? file : Files.write(file, contents.get());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }
}
