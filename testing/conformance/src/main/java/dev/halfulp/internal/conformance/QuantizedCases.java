package dev.halfulp.internal.conformance;

import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** ONNX's quantised operators, against plain loops. */
final class QuantizedCases {
    private static final int ROWS = 5;
    private static final int DEPTH = 44;
    private static final int COLUMNS = 12;

    private QuantizedCases() {}

    static List<Case> all(Scale scale) {
        return scale == Scale.TINY
                ? List.of()
                : List.of(
                        new Case("quantised products with zero points", QuantizedCases::zeroPoints, false),
                        new Case("dynamic quantisation, of a batch and of each row", QuantizedCases::dynamic, false),
                        new Case("weights of 4 bits", QuantizedCases::packed, false));
    }

    private static long[] integers(DataType type, int count, long seed) {
        return new SplittableRandom(seed)
                .longs(count, type.least(), type.most() + 1)
                .toArray();
    }

    private static float[] floats(int count, long seed) {
        var random = new SplittableRandom(seed);
        var values = new float[count];
        for (int k = 0; k < count; k++) {
            values[k] = random.nextFloat(-1, 2) * (1 + k / DEPTH);
        }
        return values;
    }

    private static void expect(Tensor actual, String what, IntToDoubleFunction element) {
        double[] expected =
                IntStream.range(0, ROWS * COLUMNS).mapToDouble(element).toArray();
        Expect.that(Arrays.equals(expected, actual.toDoubleArray()), what + " is as plain loops give it");
    }

    /** One element of the product. The left factor has one zero point, and the right one has one for each column. */
    private static int sum(long[] a, long leftZero, long[] b, long[] rightZeros, int element) {
        int column = element % COLUMNS;
        return (int) IntStream.range(0, DEPTH)
                .mapToLong(k ->
                        (a[element / COLUMNS * DEPTH + k] - leftZero) * (b[k * COLUMNS + column] - rightZeros[column]))
                .sum();
    }

    private static void zeroPoints(Buffers buffers) {
        for (DataType type : List.of(DataType.INT8, DataType.UINT8)) {
            long[] a = integers(type, ROWS * DEPTH, 1);
            long[] b = integers(type, DEPTH * COLUMNS, 2);
            long[] ofRows = integers(type, ROWS, 3);
            long[] ofColumns = integers(type, COLUMNS, 4);
            var writer = new ModelWriter();
            String left = writer.input("a", type, ROWS, DEPTH);
            String leftZeros = writer.bytes(type, ofRows, ROWS);
            String rightZeros = writer.bytes(type, ofColumns, COLUMNS);
            for (String right :
                    List.of(writer.bytes(type, b, DEPTH, COLUMNS), writer.input("b", type, DEPTH, COLUMNS))) {
                writer.output(writer.node("MatMulInteger", left, right, leftZeros, rightZeros), DataType.INT32);
            }
            ElementType given = ElementType.valueOf(type.name());
            try (Model model = Model.load(buffers.device, writer.toBytes())) {
                model.run(Map.of("a", Tensor.of(given, a, ROWS, DEPTH), "b", Tensor.of(given, b, DEPTH, COLUMNS)))
                        .forEach((name, sums) ->
                                expect(sums, name + " of " + type, k -> sum(a, ofRows[k / COLUMNS], b, ofColumns, k)));
            }
        }
    }

    private static void dynamic(Buffers buffers) {
        float[] x = floats(ROWS * DEPTH, 1);
        long[] b = integers(DataType.INT8, DEPTH * COLUMNS, 2);
        float[] scales = floats(COLUMNS, 3);
        float[] bias = floats(COLUMNS, 4);
        var writer = new ModelWriter();
        String y = writer.node(
                "com.microsoft.DynamicQuantizeMatMul",
                writer.input("x", DataType.F32, -1, DEPTH),
                writer.bytes(DataType.INT8, b, DEPTH, COLUMNS),
                writer.weights(scales, COLUMNS),
                "",
                writer.weights(bias, COLUMNS));
        writer.output(y, DataType.F32);
        Map<String, Tensor> inputs = Map.of("x", Tensor.of(x, ROWS, DEPTH));
        try (Model model = Model.load(buffers.device, writer.toBytes())) {
            expect(model.run(inputs).get(y), "a batch", k -> dynamicProduct(x, b, scales, k) + bias[k % COLUMNS]);
            expect(model.runRows(inputs).get(y), "each row", k -> {
                float[] row = Arrays.copyOfRange(x, k / COLUMNS * DEPTH, (k / COLUMNS + 1) * DEPTH);
                return dynamicProduct(row, b, scales, k % COLUMNS) + bias[k % COLUMNS];
            });
        }
    }

    private static float dynamicProduct(float[] x, long[] b, float[] scales, int element) {
        float least = 0;
        float most = 0;
        for (float value : x) {
            least = Math.min(least, value);
            most = Math.max(most, value);
        }
        float scale = (most - least) / 255;
        long zero = (long) Math.rint(-least / scale);
        var a = new long[x.length];
        Arrays.setAll(a, k -> Math.clamp((long) Math.rint(x[k] / scale) + zero, 0, 255));
        return (float) sum(a, zero, b, new long[COLUMNS], element) * (scale * scales[element % COLUMNS]);
    }

    /** The last of the three blocks is short, and the zero points of a column end in half a byte. */
    private static void packed(Buffers buffers) {
        int size = 16;
        int blocks = 3;
        float[] x = floats(ROWS * DEPTH, 1);
        long[] bytes = integers(DataType.UINT8, COLUMNS * blocks * size / 2, 2);
        long[] zeros = integers(DataType.UINT8, COLUMNS * 2, 3);
        float[] scales = floats(COLUMNS * blocks, 4);
        var writer = new ModelWriter();
        String y = writer.node(
                "com.microsoft.MatMulNBits",
                Map.of("K", DEPTH, "N", COLUMNS, "bits", 4, "block_size", size),
                writer.input("x", DataType.F32, -1, DEPTH),
                writer.bytes(DataType.UINT8, bytes, COLUMNS, blocks, size / 2),
                writer.weights(scales, scales.length),
                writer.bytes(DataType.UINT8, zeros, COLUMNS * 2));
        writer.output(y, DataType.F32);
        try (Model model = Model.load(buffers.device, writer.toBytes())) {
            expect(model.run(Map.of("x", Tensor.of(x, ROWS, DEPTH))).get(y), "the product", element -> {
                int column = element % COLUMNS;
                float sum = 0;
                for (int k = 0; k < DEPTH; k++) {
                    long steps = nibble(bytes, column * blocks * size + k) - nibble(zeros, column * 4 + k / size);
                    sum = Math.fma(
                            x[element / COLUMNS * DEPTH + k], (float) steps * scales[column * blocks + k / size], sum);
                }
                return sum;
            });
        }
    }

    private static long nibble(long[] bytes, int index) {
        return (bytes[index / 2] >> (index % 2 * 4)) & 15;
    }
}
