package dev.halfulp.internal.conformance;

import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Shapes;
import java.util.Map;
import java.util.SplittableRandom;

/** ONNX models of common forms with seeded random weights. Those of a table take the f32 matrix {@code x}. */
public final class SampleModels {
    final ModelWriter writer = new ModelWriter();
    private final SplittableRandom random = new SplittableRandom(1);

    SampleModels() {}

    /** A regressor of complete trees. */
    public static byte[] boostedTrees(int trees, int depth, int features) {
        return new SampleTrees(features, 1, false).write(trees, 1 << depth);
    }

    /** Uneven trees with several outputs, as a random forest has. */
    public static byte[] forest(int trees, int leaves, int features, int outputs) {
        return new SampleTrees(features, outputs, true).write(trees, leaves);
    }

    /** A multilayer perceptron that ends with a softmax. The first size is that of its input. */
    public static byte[] network(int... sizes) {
        var sample = new SampleModels();
        String x = sample.writer.input("x", DataType.F32, -1, sizes[0]);
        for (int layer = 1; layer < sizes.length; layer++) {
            x = sample.writer.node(
                    layer + 1 < sizes.length ? "Relu" : "Softmax", sample.dense(x, sizes[layer - 1], sizes[layer]));
        }
        return sample.finish(x);
    }

    /** A transformer encoder. It takes the int64 matrices {@code ids} and {@code mask}, which is 0 for padding. */
    public static byte[] encoder(int words, int layers, int heads, int width) {
        var sample = new SampleModels();
        ModelWriter writer = sample.writer;
        String x = writer.node("Gather", sample.weights(1, words, width), writer.input("ids", DataType.INT64, -1, -1));
        String kept = writer.node(
                "Cast", Map.of("to", ModelWriter.code(DataType.F32)), writer.input("mask", DataType.INT64, -1, -1));
        String penalty =
                writer.node("Mul", writer.node("Sub", sample.number(1), kept), sample.number(-Float.MAX_VALUE));
        String mask = writer.node("Unsqueeze", penalty, writer.integers(1, 2));
        for (int layer = 0; layer < layers; layer++) {
            x = sample.residual(x, sample.attention(x, mask, heads, width), width);
            String hidden = writer.node("Gelu", sample.dense(x, width, 4 * width));
            x = sample.residual(x, sample.dense(hidden, 4 * width, width), width);
        }
        return sample.finish(x);
    }

    /** The mask may be null. */
    String attention(String x, String mask, int heads, int width) {
        String products = writer.node("MatMul", heads(x, heads, width, 0, 2, 1, 3), heads(x, heads, width, 0, 2, 3, 1));
        String scaled = writer.node("Div", products, number((float) Math.sqrt((double) width / heads)));
        String scores = mask == null ? scaled : writer.node("Add", scaled, mask);
        String mixed = writer.node("MatMul", writer.node("Softmax", scores), heads(x, heads, width, 0, 2, 1, 3));
        String joined = writer.node("Transpose", Map.of("perm", new long[] {0, 2, 1, 3}), mixed);
        return dense(writer.node("Reshape", joined, writer.node("Shape", x)), width, width);
    }

    private String heads(String x, int heads, int width, long... order) {
        String split = writer.node("Reshape", dense(x, width, width), writer.integers(0, 0, heads, width / heads));
        return writer.node("Transpose", Map.of("perm", order), split);
    }

    private String residual(String x, String change, int width) {
        return normalized(writer.node("Add", change, x), width);
    }

    String normalized(String x, int width) {
        return writer.node("LayerNormalization", x, weights(1, width), weights(0.1f, width));
    }

    String dense(String x, int from, int to) {
        String product = writer.node("MatMul", x, weights((float) Math.sqrt(3.0 / from), from, to));
        return writer.node("Add", product, weights(0.1f, to));
    }

    String number(float value) {
        return writer.weights(new float[] {value});
    }

    String weights(float bound, long... shape) {
        var values = new float[Shapes.length(shape)];
        for (int k = 0; k < values.length; k++) {
            values[k] = random.nextFloat(-bound, bound);
        }
        return writer.weights(values, shape);
    }

    byte[] finish(String output) {
        writer.output(output, DataType.F32);
        return writer.toBytes();
    }
}
