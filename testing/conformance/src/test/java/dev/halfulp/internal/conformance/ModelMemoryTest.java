package dev.halfulp.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.testing.Subprocess;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a model's runs take of a device's memory. */
class ModelMemoryTest {
    private static final long MEGABYTE = 1 << 20;

    private static float[] run(byte[] file, int threads, long limit, Map<String, Tensor> inputs) {
        try (Device device = Device.open("cpu", threads, limit);
                Model model = Model.load(device, file)) {
            return first(model.run(inputs));
        }
    }

    private static float[] first(Map<String, Tensor> outputs) {
        return outputs.values().iterator().next().toFloatArray();
    }

    private static Map<String, Tensor> sentences(int count, int tokens) {
        var random = new SplittableRandom(1);
        return Map.of(
                "ids", Tensor.of(random.longs((long) count * tokens, 0, 50).toArray(), count, tokens),
                "mask", Tensor.of(random.longs((long) count * tokens, 0, 2).toArray(), count, tokens));
    }

    /** The scores of one head of one sentence take 1 MB, and each hidden state of the batch 1.5 MB. */
    @Test
    void attentionRunsInLessMemoryThanOneHeadsScores() {
        byte[] encoder = SampleModels.encoder(50, 2, 2, 32);
        Map<String, Tensor> batch = sentences(24, 509);
        assertArrayEquals(run(encoder, 2, Long.MAX_VALUE, batch), run(encoder, 1, MEGABYTE, batch));
    }

    @Test
    void aBatchLargerThanTheDeviceIsSplit() {
        byte[] network = SampleModels.network(64, 128, 10);
        var values = new float[50_001 * 64];
        var random = new SplittableRandom(2);
        for (int k = 0; k < values.length; k++) {
            values[k] = random.nextFloat();
        }
        Map<String, Tensor> rows = Map.of("x", Tensor.of(values, 50_001, 64));
        assertArrayEquals(run(network, 1, Long.MAX_VALUE, rows), run(network, 2, MEGABYTE / 4, rows));
    }

    @Test
    void aBurstOfRunsLeavesTheMemoryFree() {
        long limit = 2 * MEGABYTE;
        Map<String, Tensor> batch = sentences(4, 200);
        try (Device device = Device.open("cpu", 1, limit);
                Model model = Model.load(device, SampleModels.encoder(50, 1, 2, 32));
                var threads = Executors.newFixedThreadPool(32)) {
            float[] expected = first(model.run(batch));
            long weights = device.bytesInUse();
            Stream.generate(() -> CompletableFuture.supplyAsync(() -> first(model.run(batch)), threads))
                    .limit(64)
                    .toList()
                    .forEach(result -> assertArrayEquals(expected, result.join()));
            assertEquals(weights, device.bytesInUse());
            device.allocate(DType.F32, (limit - weights) / Float.BYTES).close();
        }
    }

    @Test
    void integersStayOffTheHeap() {
        Subprocess result = Subprocess.java(Map.of(), List.of("-Xmx64m"), LargeIntegers.class);
        assertEquals(0, result.status(), result.err());
        assertTrue(result.out().startsWith("3072\nthe Java heap"), result.out());
    }

    static final class LargeIntegers {
        private LargeIntegers() {}

        static void main() {
            var writer = new ModelWriter();
            String square = writer.node("Expand", writer.input("x", DataType.INT64, 1), writer.integers(512, 512));
            String twos = writer.input("twos", DataType.INT64, 512, 512);
            String product = writer.node("MatMul", square, twos);
            String range = writer.node("Range", writer.integers(0), writer.integers(1 << 30), writer.integers(1));
            writer.output(product, DataType.INT64);
            writer.output(range, DataType.INT64);
            var values = new long[512 * 512];
            Arrays.fill(values, 2);
            Map<String, Tensor> inputs = Map.of("x", Tensor.of(new long[] {3}, 1), twos, Tensor.of(values, 512, 512));
            try (Device device = Device.open("cpu");
                    Model model = Model.load(device, writer.toBytes())) {
                System.out.println(
                        model.run(inputs, Set.of(product)).get(product).toLongArray()[77]);
                model.run(inputs);
            } catch (DeviceMemoryException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
