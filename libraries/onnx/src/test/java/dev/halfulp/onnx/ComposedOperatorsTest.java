package dev.halfulp.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The operators that take many steps, beyond the few small cases of ONNX's own tests. */
final class ComposedOperatorsTest {
    private static final String FUSED = "com.microsoft.";

    @AutoClose
    private final Device device = Device.open("cpu");

    private final Random random = new Random(1);
    private final Map<String, Tensor> inputs = new HashMap<>();
    private ModelWriter writer = new ModelWriter();

    @Test
    void topKIsAStableSortWithNaNAsTheLargest() {
        double[] choices = {Double.NaN, Double.NEGATIVE_INFINITY, -1, -0.0, 0, 1, 2, Double.POSITIVE_INFINITY};
        for (int[] sizes : new int[][] {{1, 1}, {7, 7}, {100, 1}, {100, 37}, {1000, 5}}) {
            double[] x = random.ints(sizes[0], 0, choices.length)
                    .mapToDouble(k -> choices[k])
                    .toArray();
            for (int largest = 0; largest < 2; largest++) {
                Comparator<Double> rising = Comparator.comparingDouble(value -> value + 0.0);
                double[] expected = Arrays.stream(x)
                        .boxed()
                        .sorted(largest == 1 ? rising.reversed() : rising)
                        .limit(sizes[1])
                        .mapToDouble(Double::doubleValue)
                        .toArray();
                assertArrayEquals(
                        expected,
                        run(writer.node(
                                "TopK", Map.of("largest", largest), floats(x, x.length), writer.integers(sizes[1]))));
            }
        }
    }

    @Test
    void remaindersOfFloatsAreExact() {
        double[] special = {0, -0.0, 3, Double.MIN_VALUE, -Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};
        double[] x = random.longs(4000).mapToDouble(Double::longBitsToDouble).toArray();
        double[] y = random.longs(4000).mapToDouble(Double::longBitsToDouble).toArray();
        for (int k = 0; k < special.length * special.length; k++) {
            x[k] = special[k / special.length];
            y[k] = special[k % special.length];
        }
        String wide = writer.node(
                "Mod",
                Map.of("fmod", 1),
                input(DataType.F64, Tensor.of(x, x.length)),
                input(DataType.F64, Tensor.of(y, y.length)));
        assertArrayEquals(
                IntStream.range(0, x.length).mapToDouble(k -> x[k] % y[k]).toArray(), run(DataType.F64, wide));

        double[] a = random.ints(4000).mapToDouble(Float::intBitsToFloat).toArray();
        double[] b = random.ints(4000).mapToDouble(Float::intBitsToFloat).toArray();
        assertArrayEquals(
                IntStream.range(0, a.length).mapToDouble(k -> a[k] % b[k]).toArray(),
                run(writer.node("Mod", Map.of("fmod", 1), floats(a, a.length), floats(b, b.length))));
    }

    @Test
    void aScatterAddsInPairsOrKeepsTheLastUpdate() {
        // From left to right, each 1 would be lost in the first value.
        Map.of("add", new double[] {0x1p24 + 2, 12}, "none", new double[] {1, 5})
                .forEach((reduction, expected) -> {
                    String indices = input(DataType.INT64, Tensor.of(new long[] {0, -1, 0, -2}, 4));
                    String x = floats(new double[] {0x1p24, 7}, 2);
                    assertArrayEquals(
                            expected,
                            run(writer.node(
                                    "ScatterElements",
                                    Map.of("reduction", reduction),
                                    x,
                                    indices,
                                    floats(new double[] {0, 5, 1, 1}, 4))));
                });
    }

    @Test
    void anIndexOutOfRangeIsRefused() {
        for (String operator : new String[] {"GatherND", "GatherElements", "ScatterND"}) {
            String x = gaussians(2, 2);
            String indices = input(DataType.INT64, Tensor.of(new long[] {0, 2}, 1, 2));
            String node = operator.startsWith("Gather")
                    ? writer.node(operator, x, indices)
                    : writer.node(operator, x, indices, gaussians(1));
            String message = assertThrows(IllegalArgumentException.class, () -> run(node))
                    .getMessage();
            assertTrue(message.contains("the index 2 is outside"), message);
        }
    }

    @Test
    void multiHeadAttentionHasTheBitsOfItsSpelledOutForm() {
        String queries = gaussians(2, 5, 8);
        String keys = gaussians(2, 3, 8);
        String values = gaussians(2, 3, 8);
        String mask = input(DataType.INT32, Tensor.of(new int[] {2, 3}, 2));
        String scaled = writer.node(
                "Mul",
                writer.node("MatMul", heads(queries, 0, 2, 1, 3), heads(keys, 0, 2, 3, 1)),
                writer.weights(new float[] {0.5f}));
        String scores = writer.node("Add", scaled, writer.weights(new float[] {0, 0, -10_000, 0, 0, 0}, 2, 1, 1, 3));
        String mixed = writer.node("MatMul", writer.node("Softmax", scores), heads(values, 0, 2, 1, 3));
        assertSame(
                writer.node("Transpose", Map.of("perm", new long[] {0, 2, 1, 3}), mixed),
                writer.node(FUSED + "MultiHeadAttention", Map.of("num_heads", 2), queries, keys, values, "", mask));
    }

    @Test
    void fusedNormalizationsAndActivationsHaveTheBitsOfTheirSpelledOutForms() {
        String x = gaussians(2, 3, 20);
        String skip = gaussians(2, 3, 20);
        String scale = gaussians(20);
        String bias = gaussians(20);
        String biased = writer.node("Add", x, bias);
        String sum = writer.node("Add", biased, skip);
        Map<String, Object> epsilon = Map.of("epsilon", 1e-3f);
        assertSame(
                writer.node("LayerNormalization", epsilon, sum, scale, bias),
                writer.node(FUSED + "SkipLayerNormalization", epsilon, x, skip, scale, bias, bias),
                writer.node("RMSNormalization", epsilon, sum, scale),
                writer.node(FUSED + "SkipSimplifiedLayerNormalization", epsilon, x, skip, scale, bias),
                writer.node("RMSNormalization", x, scale),
                writer.node("SimplifiedLayerNormalization", x, scale),
                writer.node("Gelu", Map.of("approximate", "tanh"), biased),
                writer.node(FUSED + "FastGelu", x, bias));
    }

    @Test
    void aRotaryEmbeddingOfOnnxRuntimeCountsOnFromASinglePosition() {
        String x = floats(new double[] {1, 2, 3, 4}, 1, 2, 2);
        String cosines = writer.weights(new float[] {1, 0, -1}, 3, 1);
        String sines = writer.weights(new float[] {0, 1, 0}, 3, 1);
        assertArrayEquals(
                new double[] {-2, 1, -3, -4},
                run(writer.node("RotaryEmbedding", x, writer.integers(1), cosines, sines)));
    }

    private String heads(String x, long... order) {
        return writer.node("Transpose", Map.of("perm", order), writer.node("Reshape", x, writer.integers(0, 0, 2, -1)));
    }

    /** Takes values of the graph in pairs. */
    private void assertSame(String... names) {
        Map<String, Tensor> results = results(DataType.F32, names);
        for (int k = 0; k < names.length; k += 2) {
            assertArrayEquals(
                    results.get(names[k]).toFloatArray(),
                    results.get(names[k + 1]).toFloatArray(),
                    "pair " + k / 2);
        }
    }

    private String gaussians(long... shape) {
        return floats(
                random.doubles(Arrays.stream(shape).reduce(1, Math::multiplyExact))
                        .map(_ -> random.nextGaussian())
                        .toArray(),
                shape);
    }

    private String floats(double[] values, long... shape) {
        return input(DataType.F32, Tensor.of(Tensor.of(values, shape).toFloatArray(), shape));
    }

    private String input(DataType type, Tensor tensor) {
        String name = writer.input("x" + inputs.size(), type, tensor.shape());
        inputs.put(name, tensor);
        return name;
    }

    private double[] run(String output) {
        return run(DataType.F32, output);
    }

    private double[] run(DataType type, String output) {
        return results(type, output).get(output).toDoubleArray();
    }

    /** Runs the graph so far, and starts another. */
    private Map<String, Tensor> results(DataType type, String... outputs) {
        Arrays.stream(outputs).forEach(output -> writer.output(output, type));
        try (Model model = Model.load(device, writer.toBytes())) {
            return model.run(inputs);
        } finally {
            writer = new ModelWriter();
            inputs.clear();
        }
    }
}
