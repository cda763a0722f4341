package dev.halfulp.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A convolution has the bits of its stated order of addition, whichever way it is run. */
final class ConvolutionTest {
    @AutoClose
    private final Device device = Device.open("cpu");

    private final Random random = new Random(1);

    /** Square filters over square images. The channels are those of one group. */
    private record Geometry(
            int groups, int inputs, int outputs, int side, int window, int stride, int dilation, int pad) {
        int resultSide() {
            return (side + 2 * pad - (window - 1) * dilation - 1) / stride + 1;
        }

        byte[] write(float[] filters, float[] bias) {
            var writer = new ModelWriter();
            String sums = writer.node(
                    "Conv",
                    Map.of(
                            "group",
                            groups,
                            "strides",
                            new long[] {stride, stride},
                            "dilations",
                            new long[] {dilation, dilation},
                            "pads",
                            new long[] {pad, pad, pad, pad}),
                    writer.input("x", DataType.F32, -1, -1, -1, -1),
                    writer.weights(filters, (long) groups * outputs, inputs, window, window),
                    writer.weights(bias, bias.length));
            writer.output(writer.node("Relu", sums), DataType.F32);
            return writer.toBytes();
        }

        /** The sum for an element of the result, by its position in row-major order. */
        float sum(float[] x, float[] filters, int position) {
            int places = resultSide() * resultSide();
            int filter = position / places % (groups * outputs);
            int firstChannel = position / places / outputs * inputs;
            float total = 0;
            float chain = 0;
            for (int term = 0; term < window * window * inputs; term++) {
                int tap = term / inputs;
                int row = position % places / resultSide() * stride + tap / window * dilation - pad;
                int column = position % resultSide() * stride + tap % window * dilation - pad;
                boolean isInside = Math.min(row, column) >= 0 && Math.max(row, column) < side;
                float value = isInside ? x[((firstChannel + term % inputs) * side + row) * side + column] : 0;
                chain = Math.fma(value, filters[(filter * inputs + term % inputs) * window * window + tap], chain);
                if (term % 256 == 255) {
                    total += chain;
                    chain = 0;
                }
            }
            return total + chain;
        }
    }

    @Test
    void randomGeometriesHaveTheStatedBits() {
        for (int k = 0; k < 30; k++) {
            int window = random.nextInt(1, 6);
            int dilation = random.nextInt(1, 3);
            int pad = random.nextInt(window + 1);
            int side = Math.max((window - 1) * dilation + 1 - 2 * pad, random.nextInt(1, 12));
            int groups = new int[] {1, random.nextInt(2, 40), random.nextInt(2, 4)}[k % 3];
            int most = new int[] {40, 2, 5}[k % 3];
            check(
                    new Geometry(
                            groups,
                            random.nextInt(1, most),
                            random.nextInt(1, most),
                            side,
                            window,
                            random.nextInt(1, 4),
                            dilation,
                            pad),
                    random.nextInt(1, 4));
        }
    }

    @Test
    void tilesChangeNoBit() {
        check(new Geometry(1, 32, 8, 40, 3, 1, 1, 1), 3);
        check(new Geometry(48, 1, 1, 50, 3, 2, 1, 1), 3);
    }

    @Test
    void aBatchMayBeEmpty() {
        check(new Geometry(1, 3, 4, 5, 3, 1, 1, 1), 0);
        check(new Geometry(8, 1, 1, 5, 3, 1, 1, 1), 0);
    }

    @Test
    void fixed16IsCloseAndKeepsARowsBits() {
        var geometry = new Geometry(1, 16, 8, 6, 3, 1, 1, 1);
        byte[] file = geometry.write(gaussians(8 * 16 * 9), gaussians(8));
        float[] x = gaussians(2 * 16 * 36);
        float[] full = run(file, Precision.FULL, Tensor.of(x, 2, 16, 6, 6));
        float[] fixed = run(file, Precision.FIXED16, Tensor.of(x, 2, 16, 6, 6));
        assertArrayEquals(full, fixed, 0.05f);
        assertFalse(Arrays.equals(full, fixed));
        float[] alone = run(file, Precision.FIXED16, Tensor.of(Arrays.copyOf(x, x.length / 2), 1, 16, 6, 6));
        assertArrayEquals(Arrays.copyOf(fixed, alone.length), alone);
    }

    @Test
    void imagesThatDoNotFitAreRefused() {
        byte[] file = new Geometry(1, 2, 1, 3, 3, 1, 1, 0).write(new float[18], new float[1]);
        Map.of("is too small", Tensor.of(new float[8], 1, 2, 2, 2), "do not fit", Tensor.of(new float[9], 1, 1, 3, 3))
                .forEach((cause, x) -> {
                    String message = assertThrows(IllegalArgumentException.class, () -> run(file, Precision.FULL, x))
                            .getMessage();
                    assertTrue(message.contains(cause), message);
                });
    }

    private void check(Geometry geometry, int images) {
        int channels = geometry.groups * geometry.inputs;
        float[] x = gaussians(images * channels * geometry.side * geometry.side);
        float[] filters = gaussians(channels * geometry.outputs * geometry.window * geometry.window);
        float[] bias = gaussians(geometry.groups * geometry.outputs);
        float[] results = run(
                geometry.write(filters, bias),
                Precision.FULL,
                Tensor.of(x, images, channels, geometry.side, geometry.side));
        int places = geometry.resultSide() * geometry.resultSide();
        assertEquals(images * bias.length * places, results.length, geometry::toString);
        for (int k = 0; k < results.length; k++) {
            assertEquals(
                    Math.max(geometry.sum(x, filters, k) + bias[k / places % bias.length], 0),
                    results[k],
                    geometry::toString);
        }
    }

    private float[] run(byte[] file, Precision precision, Tensor x) {
        try (Model model = Model.load(device, file, precision)) {
            return model.run(Map.of("x", x))
                    .get(model.outputs().getFirst().name())
                    .toFloatArray();
        }
    }

    private float[] gaussians(int count) {
        return Tensor.of(random.doubles(count).map(_ -> random.nextGaussian()).toArray(), count)
                .toFloatArray();
    }
}
