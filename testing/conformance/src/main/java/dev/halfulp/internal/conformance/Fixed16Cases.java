package dev.halfulp.internal.conformance;

import dev.halfulp.Axis;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Matrix;
import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The fixed16 product through the public API, against plain loops that follow the contract's words. */
final class Fixed16Cases {
    private static final int ROWS = 12;
    private static final int DEPTH = 300;
    private static final int COLUMNS = 20;

    private Fixed16Cases() {}

    static List<Case> all(Scale scale) {
        return scale == Scale.TINY
                ? List.of()
                : List.of(
                        new Case("fixed16 with an epilogue, and its bound", Fixed16Cases::expression, false),
                        new Case("fixed16 in an ONNX model", Fixed16Cases::model, false));
    }

    /** Lines of some length, of which the first few are hard to code. */
    private static float[][] lines(int count, long seed) {
        var random = new SplittableRandom(seed);
        var lines = new float[count][DEPTH];
        for (int line = 0; line < count; line++) {
            double size = Math.pow(2, random.nextDouble(-8, 8));
            for (int k = 0; k < DEPTH; k++) {
                lines[line][k] = (float)
                        switch (line) {
                            case 0 -> 1000;
                            case 1 -> k % 256 == 0 ? 1000 * 0x1p30 : 0x1p-140;
                            case 2 -> k < 256 ? 0 : random.nextGaussian();
                            case 3 -> k == 7 ? 1000 * size : size * random.nextGaussian();
                            case 4 -> -0x1p-80 * random.nextDouble();
                            case 5 -> 0x1p-90 * random.nextDouble();
                            default -> size * random.nextGaussian();
                        };
            }
        }
        return lines;
    }

    private static int exponent(float[] block) {
        double largest = IntStream.range(0, block.length)
                .mapToDouble(k -> Math.abs(block[k]))
                .max()
                .orElseThrow();
        int first = largest == 0 ? 110 : Math.min(9 - Math.getExponent(largest), 110);
        double squares = IntStream.range(0, block.length)
                .mapToDouble(k -> Math.pow(Math.ceil(Math.scalb((double) Math.abs(block[k]), first)), 2))
                .sum();
        return first
                + IntStream.rangeClosed(0, 5)
                        .filter(d -> Math.scalb(squares, 2 * d) <= 32000 * 32000)
                        .max()
                        .orElseThrow();
    }

    private static float product(float[] row, float[] column) {
        float total = 0;
        for (int start = 0; start < DEPTH; start += 256) {
            float[] a = Arrays.copyOfRange(row, start, Math.min(start + 256, DEPTH));
            float[] b = Arrays.copyOfRange(column, start, Math.min(start + 256, DEPTH));
            int ofRow = exponent(a);
            int ofColumn = exponent(b);
            long sum = 0;
            for (int k = 0; k < a.length; k++) {
                sum += (long)
                        (Math.rint(Math.scalb((double) a[k], ofRow)) * Math.rint(Math.scalb((double) b[k], ofColumn)));
            }
            total = Math.fma(Math.scalb((float) Math.toIntExact(sum), -ofRow), Math.scalb(1f, -ofColumn), total);
        }
        return total;
    }

    private static double dot(float[] a, float[] b) {
        return IntStream.range(0, DEPTH).mapToDouble(k -> (double) a[k] * b[k]).sum();
    }

    private static double[] products(float[][] rows, float[][] columns) {
        return IntStream.range(0, ROWS * COLUMNS)
                .mapToDouble(k -> product(rows[k / COLUMNS], columns[k % COLUMNS]))
                .toArray();
    }

    private static float[] flat(float[][] lines, boolean transposed) {
        var all = new float[lines.length * DEPTH];
        for (int k = 0; k < all.length; k++) {
            all[k] = transposed ? lines[k % lines.length][k / lines.length] : lines[k / DEPTH][k % DEPTH];
        }
        return all;
    }

    private static Buffer upload(Buffers buffers, float[] values) {
        return buffers.of(
                DType.F32,
                IntStream.range(0, values.length).mapToDouble(k -> values[k]).toArray());
    }

    private static void expression(Buffers buffers) {
        float[][] rows = lines(ROWS, 1);
        float[][] columns = lines(COLUMNS, 2);
        double[] expected = products(rows, columns);
        for (int k = 0; k < expected.length; k++) {
            float[] a = rows[k / COLUMNS];
            float[] b = columns[k % COLUMNS];
            double bound = (0.00104 + DEPTH * 0x1p-31) * Math.sqrt(dot(a, a) * dot(b, b)) + Float.MIN_VALUE;
            Expect.that(Math.abs(expected[k] - dot(a, b)) <= bound, "element " + k + " is within the bound");
        }
        Matrix left = upload(buffers, flat(rows, false)).asMatrix(ROWS, DEPTH);
        Matrix right = upload(buffers, flat(columns, true)).asMatrix(DEPTH, COLUMNS);
        Buffer result = buffers.zeros(DType.F32, ROWS * COLUMNS);
        result.assign(left.matmul(right, Precision.FIXED16));
        Expect.same(expected, result, "the product");

        Buffer bias = buffers.of(
                DType.F32, IntStream.range(0, COLUMNS).asDoubleStream().toArray());
        result.assign(left.matmul(right, Precision.FIXED16)
                .add(bias.broadcast(Axis.PER_COLUMN))
                .max(0));
        Arrays.setAll(expected, k -> Math.max((float) expected[k] + (float) (k % COLUMNS), 0));
        Expect.same(expected, result, "the product with a bias and a rectifier");
    }

    /** A matrix and its transpose are coded at once, and a batch of one matrix in each run. An input is never coded. */
    private static void model(Buffers buffers) {
        float[][] rows = lines(ROWS, 3);
        float[][] columns = lines(COLUMNS, 4);
        var writer = new ModelWriter();
        String x = writer.input("x", DataType.F32, -1, DEPTH);
        List<String> outputs = List.of(
                writer.node("MatMul", x, writer.weights(flat(columns, true), DEPTH, COLUMNS)),
                writer.node("Gemm", Map.of("transB", 1), x, writer.weights(flat(columns, false), COLUMNS, DEPTH)),
                writer.node("MatMul", x, writer.weights(flat(columns, true), 1, DEPTH, COLUMNS)));
        String ofInputs = writer.node("MatMul", x, writer.input("y", DataType.F32, DEPTH, COLUMNS));
        outputs.forEach(name -> writer.output(name, DataType.F32));
        writer.output(ofInputs, DataType.F32);
        Map<String, Tensor> inputs = Map.of(
                "x", Tensor.of(flat(rows, false), ROWS, DEPTH), "y", Tensor.of(flat(columns, true), DEPTH, COLUMNS));
        try (Model model = Model.load(buffers.device, writer.toBytes(), Precision.FIXED16);
                Model full = Model.load(buffers.device, writer.toBytes())) {
            Map<String, Tensor> results = model.run(inputs);
            for (String name : outputs) {
                Expect.that(
                        Arrays.equals(products(rows, columns), results.get(name).toDoubleArray()),
                        name + " is in fixed16");
            }
            Expect.that(
                    Arrays.equals(
                            full.run(inputs).get(ofInputs).toDoubleArray(),
                            results.get(ofInputs).toDoubleArray()),
                    "a product of two inputs is in f32");
        }
    }
}
