package dev.halfulp.internal.conformance;

import dev.halfulp.Device;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** ONNX models: a device gives the reference device's bits, and a row's result depends on neither its batch nor its padding. */
final class ModelCases {
    private static final int FEATURES = 3;
    private static final int WIDTH = 24;

    private ModelCases() {}

    static List<Case> all() {
        return List.of(
                new Case("an ONNX pipeline", buffers -> tabular(buffers, pipeline())),
                new Case("an ONNX network", buffers -> tabular(buffers, SampleModels.network(FEATURES, 12, 4)), false),
                new Case(
                        "an ONNX forest", buffers -> tabular(buffers, SampleModels.forest(5, 200, FEATURES, 2)), false),
                new Case("an ONNX LSTM and embedding bags", ModelCases::loops, false),
                new Case("an ONNX image classifier", ModelCases::images, false),
                new Case("an ONNX transformer layer", ModelCases::transformer, false));
    }

    private static float[] random(int count, int seed) {
        var random = new SplittableRandom(seed);
        var values = new float[count];
        for (int k = 0; k < count; k++) {
            values[k] = random.nextFloat(-1, 1);
        }
        return values;
    }

    /** It gathers both rows and single elements. */
    static byte[] pipeline() {
        var writer = new ModelWriter();
        String x = writer.input("x", DataType.F32, -1, FEATURES);
        String scores = writer.node(
                "MatMul",
                writer.node("Concat", Map.of("axis", 1), x, writer.node("Relu", x)),
                writer.weights(random(2 * FEATURES * 4, 1), 2 * FEATURES, 4));
        String label = writer.node("ArgMax", Map.of("axis", 1), scores);
        writer.output(writer.node("Gather", writer.weights(random(4 * WIDTH, 2), 4, WIDTH), label), DataType.F32);
        writer.output(scores, DataType.F32);
        return writer.toBytes();
    }

    private static void tabular(Buffers buffers, byte[] file) {
        int rows = 137;
        float[] table = random(FEATURES * rows, 4);
        table[1] = Float.NaN;
        try (Model model = Model.load(buffers.device, file)) {
            Map<String, Tensor> all = sameAsReference(model, file, Map.of("x", Tensor.of(table, rows, FEATURES)));
            float[] last = Arrays.copyOfRange(table, table.length - FEATURES, table.length);
            model.run(Map.of("x", Tensor.of(last, 1, FEATURES))).forEach((name, alone) -> {
                long[] inBatch = bits(all.get(name));
                Expect.that(Arrays.stream(alone.toDoubleArray()).allMatch(Double::isFinite), name + " is finite");
                Expect.same(
                        Arrays.copyOfRange(inBatch, inBatch.length - alone.length(), inBatch.length),
                        bits(alone),
                        "a row alone");
            });
        }
    }

    private static void loops(Buffers buffers) {
        long[] ids = {3, 10, 7, 0, 999, 1};
        Map<String, Tensor> bags = Map.of(
                "dense",
                Tensor.of(random(3 * 13, 5), 3, 13),
                "indices",
                Tensor.of(ids, 6),
                "offsets",
                Tensor.of(new long[] {0, 4, 4}, 3));
        byte[] lstm = SampleLoopModels.lstm(4);
        byte[] recommender = SampleLoopModels.recommender(4);
        try (Model recurrent = Model.load(buffers.device, lstm);
                Model looping = Model.load(buffers.device, recommender)) {
            sameAsReference(recurrent, lstm, Map.of("ids", Tensor.of(ids, 2, 3)));
            sameAsReference(looping, recommender, bags);
        }
    }

    /** A plain and a depthwise convolution, pooling, and the best two channels. */
    private static void images(Buffers buffers) {
        var writer = new ModelWriter();
        long[] pads = {1, 1, 1, 1};
        String x = writer.input("x", DataType.F32, -1, 2, 5, 4);
        x = writer.node(
                "Relu", writer.node("Conv", Map.of("pads", pads), x, writer.weights(random(8 * 2 * 9, 1), 8, 2, 3, 3)));
        x = writer.node("Conv", Map.of("pads", pads, "group", 8), x, writer.weights(random(8 * 9, 2), 8, 1, 3, 3));
        x = writer.node(
                "MaxPool", Map.of("pads", pads, "kernel_shape", new long[] {2, 2}, "strides", new long[] {2, 2}), x);
        writer.output(x, DataType.F32);
        writer.output(
                writer.node("TopK", Map.of("axis", 1), writer.node("GlobalAveragePool", x), writer.integers(2)),
                DataType.F32);
        byte[] file = writer.toBytes();
        try (Model model = Model.load(buffers.device, file)) {
            sameAsReference(model, file, Map.of("x", Tensor.of(random(2 * 2 * 5 * 4, 3), 2, 2, 5, 4)));
        }
    }

    private static void transformer(Buffers buffers) {
        byte[] file = SampleModels.encoder(11, 1, 2, WIDTH);
        try (Model model = Model.load(buffers.device, file)) {
            String output = model.outputs().getFirst().name();
            Tensor padded = sameAsReference(
                            model,
                            file,
                            Map.of(
                                    "ids", Tensor.of(new long[] {3, 10, 7, 0, 0, 1, 2, 4, 5, 6}, 2, 5),
                                    "mask", Tensor.of(new long[] {1, 1, 1, 0, 0, 1, 1, 1, 1, 1}, 2, 5)))
                    .get(output);
            Tensor alone = model.run(Map.of(
                            "ids",
                            Tensor.of(new long[] {3, 10, 7}, 1, 3),
                            "mask",
                            Tensor.of(new long[] {1, 1, 1}, 1, 3)))
                    .get(output);
            Expect.that(Arrays.stream(padded.toDoubleArray()).allMatch(Double::isFinite), "the output is finite");
            Expect.same(Arrays.copyOf(bits(padded), 3 * WIDTH), bits(alone), "a sentence without its padding");
        }
    }

    private static Map<String, Tensor> sameAsReference(Model model, byte[] file, Map<String, Tensor> inputs) {
        Map<String, Tensor> results = model.run(inputs);
        try (Device reference = Device.open("reference");
                Model expected = Model.load(reference, file)) {
            expected.run(inputs).forEach((name, tensor) -> Expect.same(bits(tensor), bits(results.get(name)), name));
        }
        return results;
    }

    private static long[] bits(Tensor tensor) {
        return Arrays.stream(tensor.toDoubleArray())
                .mapToLong(Double::doubleToRawLongBits)
                .toArray();
    }
}
