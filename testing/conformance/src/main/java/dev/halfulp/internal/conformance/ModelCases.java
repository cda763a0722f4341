package dev.halfulp.internal.conformance;

import dev.halfulp.Device;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.onnx.tensor.DataType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** ONNX models: a device gives the reference device's bits, and a row's result depends on neither its batch nor its padding. */
final class ModelCases {
    private static final int WORDS = 11;
    private static final int HEADS = 2;
    private static final int WIDTH = 12;

    private ModelCases() {}

    static List<Case> all() {
        return List.of(
                new Case("a tabular model", ModelCases::tabular),
                new Case("a transformer layer", ModelCases::transformer, false));
    }

    private static float[] random(int count, int seed) {
        var random = new SplittableRandom(seed);
        var values = new float[count];
        for (int k = 0; k < count; k++) {
            values[k] = random.nextFloat(-1, 1);
        }
        return values;
    }

    private static String dense(ModelWriter writer, String x, int from, int to, int seed) {
        String product = writer.node("MatMul", x, writer.weights(random(from * to, seed), from, to));
        return writer.node("Add", product, writer.weights(random(to, -seed), to));
    }

    private static void tabular(Buffers buffers) {
        var writer = new ModelWriter();
        String x = writer.input("x", DataType.F32, -1, 3);
        String filled = writer.node(
                "ai.onnx.ml.Imputer",
                Map.of("imputed_value_floats", random(3, 1), "replaced_value_float", Float.NaN),
                x);
        String hidden = writer.node("Relu", dense(writer, filled, 3, WIDTH, 2));
        String scores = dense(writer, writer.node("Concat", Map.of("axis", 1), hidden, filled), WIDTH + 3, 4, 3);
        String probabilities = writer.node("Softmax", scores);
        String label = writer.node("ArgMax", Map.of("axis", 1), scores);
        writer.output(probabilities, DataType.F32);
        writer.output(label, DataType.INT64);
        int rows = 37;
        float[] table = random(3 * rows, 4);
        table[3 * rows - 2] = Float.NaN;
        try (Model model = Model.load(buffers.device, writer.toBytes())) {
            Map<String, Tensor> all = sameAsReference(model, writer, Map.of(x, Tensor.of(table, rows, 3)));
            Map<String, Tensor> last =
                    model.run(Map.of(x, Tensor.of(Arrays.copyOfRange(table, 3 * rows - 3, 3 * rows), 1, 3)));
            Expect.same(
                    Arrays.copyOfRange(bits(all.get(probabilities)), 4 * rows - 4, 4 * rows),
                    bits(last.get(probabilities)),
                    "a row alone");
        }
    }

    private static void transformer(Buffers buffers) {
        var writer = new ModelWriter();
        String ids = writer.input("ids", DataType.INT64, -1, -1);
        String mask = writer.input("mask", DataType.F32, -1, -1);
        String x = writer.node("Gather", writer.weights(random(WORDS * WIDTH, 1), WORDS, WIDTH), ids);
        String scores = writer.node("MatMul", heads(writer, x, 2, 0, 2, 1, 3), heads(writer, x, 3, 0, 2, 3, 1));
        String attention = writer.node(
                "Softmax", writer.node("Add", scores, writer.node("Unsqueeze", mask, writer.integers(1, 2))));
        String mixed = writer.node(
                "Transpose",
                Map.of("perm", new long[] {0, 2, 1, 3}),
                writer.node("MatMul", attention, heads(writer, x, 4, 0, 2, 1, 3)));
        String joined = writer.node("Reshape", mixed, writer.node("Shape", x));
        String sum = writer.node("Add", writer.node("Gelu", dense(writer, joined, WIDTH, WIDTH, 5)), x);
        String output = writer.node("LayerNormalization", sum, writer.weights(random(WIDTH, 6), WIDTH));
        writer.output(output, DataType.F32);
        float hidden = -Float.MAX_VALUE;
        try (Model model = Model.load(buffers.device, writer.toBytes())) {
            Tensor padded = sameAsReference(
                            model,
                            writer,
                            Map.of(
                                    ids, Tensor.of(new long[] {3, 10, 7, 0, 0, 1, 2, 4, 5, 6}, 2, 5),
                                    mask, Tensor.of(new float[] {0, 0, 0, hidden, hidden, 0, 0, 0, 0, 0}, 2, 5)))
                    .get(output);
            Tensor alone = model.run(
                            Map.of(ids, Tensor.of(new long[] {3, 10, 7}, 1, 3), mask, Tensor.of(new float[3], 1, 3)))
                    .get(output);
            Expect.same(Arrays.copyOf(bits(padded), 3 * WIDTH), bits(alone), "a sentence without its padding");
        }
    }

    private static String heads(ModelWriter writer, String x, int seed, long... order) {
        String split = writer.node("Reshape", dense(writer, x, WIDTH, WIDTH, seed), writer.integers(0, 0, HEADS, -1));
        return writer.node("Transpose", Map.of("perm", order), split);
    }

    private static Map<String, Tensor> sameAsReference(Model model, ModelWriter writer, Map<String, Tensor> inputs) {
        Map<String, Tensor> results = model.run(inputs);
        try (Device reference = Device.open("reference");
                Model expected = Model.load(reference, writer.toBytes())) {
            expected.run(inputs).forEach((name, tensor) -> {
                Expect.that(Arrays.stream(tensor.toDoubleArray()).allMatch(Double::isFinite), name + " is finite");
                Expect.same(bits(tensor), bits(results.get(name)), name);
            });
        }
        return results;
    }

    private static long[] bits(Tensor tensor) {
        return Arrays.stream(tensor.toDoubleArray())
                .mapToLong(Double::doubleToRawLongBits)
                .toArray();
    }
}
