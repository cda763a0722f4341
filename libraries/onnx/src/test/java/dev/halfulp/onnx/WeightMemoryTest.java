package dev.halfulp.onnx;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The memory that the weights of a chain of products take on the CPU, after a run. */
class WeightMemoryTest {
    private static final int SIDE = 256;
    private static final int LAYERS = 32;
    private static final int WEIGHTS = LAYERS * SIDE * SIDE;
    private static final int ROWS = 2;

    /** With room to spare, f32 weights are packed beside their values. */
    @ParameterizedTest
    @CsvSource({"FULL, 100, 8", "FULL, 9, 4", "FIXED16, 3, 2"})
    void floatsTakeTheirBytesWithinTheLimit(Precision precision, int limit, int expected) {
        var writer = new ModelWriter();
        String x = writer.input("x", DataType.F32, ROWS, SIDE);
        for (int layer = 0; layer < LAYERS; layer++) {
            x = writer.node("MatMul", x, writer.weights(new float[SIDE * SIDE], SIDE, SIDE));
        }
        writer.output(x, DataType.F32);
        assertEquals(expected, bytesOfAWeight(writer, precision, limit), 0.1);
    }

    /** The limit leaves no room for all the matrices as floats at once. */
    @Test
    void weightsOfFourBitsAreExpandedOneMatrixAtATime() {
        var writer = new ModelWriter();
        String x = writer.input("x", DataType.F32, ROWS, SIDE);
        for (int layer = 0; layer < LAYERS; layer++) {
            x = writer.node(
                    "com.microsoft.MatMulNBits",
                    Map.of("K", SIDE, "N", SIDE, "block_size", 32),
                    x,
                    writer.bytes(DataType.UINT8, new long[SIDE * SIDE / 2], SIDE, SIDE / 32, 16),
                    writer.weights(new float[SIDE * SIDE / 32], SIDE, SIDE / 32));
        }
        writer.output(x, DataType.F32);
        assertEquals(0.625, bytesOfAWeight(writer, Precision.FULL, 2), 0.1);
    }

    /** Takes the device's limit in bytes for each weight. */
    private static double bytesOfAWeight(ModelWriter writer, Precision precision, long limit) {
        try (Device device = Device.open("cpu", 1, limit * WEIGHTS)) {
            long bytes;
            try (Model model = Model.load(device, writer.toBytes(), precision)) {
                model.run(Map.of("x", Tensor.of(new float[ROWS * SIDE], ROWS, SIDE)));
                bytes = device.bytesInUse();
            }
            assertEquals(0, device.bytesInUse());
            return (double) bytes / WEIGHTS;
        }
    }
}
