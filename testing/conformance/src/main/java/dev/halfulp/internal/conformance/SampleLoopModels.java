package dev.halfulp.internal.conformance;

import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.Map;
import java.util.SplittableRandom;

/** ONNX models with seeded random weights that go over steps, bags or support vectors. */
public final class SampleLoopModels {
    /** Inputs are below this. */
    private static final int WORDS = 1000;

    private static final int DENSE_FEATURES = 13;

    private SampleLoopModels() {}

    /** Two LSTM layers over the embeddings of the int64 matrix {@code ids}, and ten scores from the mean of their outputs. */
    public static byte[] lstm(int width) {
        var sample = new SampleModels();
        ModelWriter writer = sample.writer;
        String words =
                writer.node("Gather", sample.weights(1, WORDS, width), writer.input("ids", DataType.INT64, -1, -1));
        String x = writer.node("Transpose", Map.of("perm", new long[] {1, 0, 2}), words);
        float scale = (float) (1 / Math.sqrt(width));
        for (int layer = 0; layer < 2; layer++) {
            String states = writer.node(
                    "LSTM",
                    Map.of("hidden_size", width),
                    x,
                    sample.weights(scale, 1, 4L * width, width),
                    sample.weights(scale, 1, 4L * width, width),
                    sample.weights(scale, 1, 8L * width));
            x = writer.node("Squeeze", states, writer.integers(1));
        }
        return sample.finish(
                sample.dense(writer.node("ReduceMean", Map.of("keepdims", 0), x, writer.integers(0)), width, 10));
    }

    /**
     * A DLRM with three embedding bags, each a loop as PyTorch exports it. It takes the f32 matrix {@code dense}, and the int64 vectors
     * {@code indices} and {@code offsets}.
     */
    public static byte[] recommender(int width) {
        var sample = new SampleModels();
        ModelWriter writer = sample.writer;
        String dense = writer.input("dense", DataType.F32, -1, DENSE_FEATURES);
        String indices = writer.input("indices", DataType.INT64, -1);
        String offsets = writer.input("offsets", DataType.INT64, -1);
        String bounds = writer.node("Concat", Map.of("axis", 0), offsets, writer.node("Shape", indices));
        String goesOn = writer.node("Equal", writer.node("Size", offsets), writer.node("Size", offsets));
        String hidden = writer.node("Relu", sample.dense(dense, DENSE_FEATURES, 4 * width));
        var vectors = new String[4];
        vectors[0] = writer.node("Relu", sample.dense(hidden, 4 * width, width));
        for (int k = 1; k < vectors.length; k++) {
            ModelWriter body = bag("bag" + k, sample.weights(0.1f, WORDS, width), indices, bounds);
            vectors[k] = writer.node("Loop", Map.of("body", body), writer.node("Size", offsets), goesOn);
        }
        String all = writer.node(
                "Reshape",
                writer.node("Concat", Map.of("axis", 1), vectors),
                writer.integers(-1, vectors.length, width));
        String pairs = writer.node("MatMul", all, writer.node("Transpose", Map.of("perm", new long[] {0, 2, 1}), all));
        String features = writer.node("Concat", Map.of("axis", 1), vectors[0], writer.node("Flatten", pairs));
        String top = writer.node("Relu", sample.dense(features, width + vectors.length * vectors.length, 4 * width));
        return sample.finish(writer.node("Sigmoid", sample.dense(top, 4 * width, 1)));
    }

    private static ModelWriter bag(String name, String table, String indices, String bounds) {
        var body = new ModelWriter(name);
        String zero = body.integers(0);
        String trip = body.node("Unsqueeze", body.input(name + "trip", DataType.INT64), zero);
        body.output(body.node("Identity", body.input(name + "goes on", DataType.BOOL)), DataType.BOOL);
        String end = body.node("Gather", bounds, body.node("Add", trip, body.integers(1)));
        String own = body.node("Slice", indices, body.node("Gather", bounds, trip), end, zero);
        body.output(body.node("ReduceSum", Map.of("keepdims", 0), body.node("Gather", table, own), zero), DataType.F32);
        return body;
    }

    /** A regressor with an RBF kernel. */
    public static byte[] supportVectors(int vectors, int features) {
        var sample = new SampleModels();
        var random = new SplittableRandom(2);
        var points = new float[vectors * features];
        var coefficients = new float[vectors];
        for (int k = 0; k < points.length; k++) {
            points[k] = (float) random.nextGaussian();
            coefficients[k / features] = random.nextFloat(-1, 1);
        }
        return sample.finish(sample.writer.node(
                "ai.onnx.ml.SVMRegressor",
                Map.of(
                        "kernel_type",
                        "RBF",
                        "kernel_params",
                        new float[] {1f / features, 0, 3},
                        "n_supports",
                        vectors,
                        "support_vectors",
                        points,
                        "coefficients",
                        coefficients,
                        "rho",
                        new float[] {0.5f}),
                sample.writer.input("x", DataType.F32, -1, features)));
    }
}
