package dev.halfulp.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The limits of loops, sequences and recurrent layers, and the bits of trips that run as one batch. */
final class LoopTest {
    private static final Device DEVICE = Device.open("cpu");

    @AfterAll
    static void close() {
        DEVICE.close();
    }

    private static Tensor run(ModelWriter writer, String output, Map<String, Tensor> inputs) {
        writer.output(output, DataType.F32);
        try (Model model = Model.load(DEVICE, writer.toBytes())) {
            return model.run(inputs).get(output);
        }
    }

    private static void assertRefused(String cause, ModelWriter writer, String output, Map<String, Tensor> inputs) {
        String message = assertThrows(IllegalArgumentException.class, () -> run(writer, output, inputs))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }

    /** A loop's body that goes on, and has the trip's number in {@code trip}. */
    private static ModelWriter body() {
        var body = new ModelWriter("body ");
        body.input("trip", DataType.INT64);
        body.output(body.node("Identity", body.input("goes on", DataType.BOOL)), DataType.BOOL);
        return body;
    }

    /** More bags than may be taken in turn, one of which is as long as all the others together. */
    @Test
    void bagsAreOneBatchWithTheBitsOfEachAlone() {
        int bags = 100_000;
        var random = new SplittableRandom(1);
        var bounds = new long[bags + 1];
        for (int bag = 0; bag < bags; bag++) {
            bounds[bag + 1] = bounds[bag] + (bag == 7 ? 2 * bags : bag < 7 ? 70 + bag : random.nextInt(4));
        }
        var values = new float[(int) bounds[bags]];
        for (int k = 0; k < values.length; k++) {
            values[k] = random.nextFloat(-1, 1);
        }
        var writer = new ModelWriter();
        writer.input("x", DataType.F32, -1);
        ModelWriter body = body();
        String at = body.node("Unsqueeze", "trip", body.integers(0));
        String own = body.node(
                "Slice",
                "x",
                body.node("Gather", "bounds", at),
                body.node("Gather", "bounds", body.node("Add", at, body.integers(1))));
        body.output(body.node("ReduceSum", own, body.integers(0)), DataType.F32);
        writer.input("bounds", DataType.INT64, -1);
        float[] sums = run(
                        writer,
                        writer.node("Loop", Map.of("body", body), writer.integers(bags), ""),
                        Map.of("x", Tensor.of(values, values.length), "bounds", Tensor.of(bounds, bounds.length)))
                .toFloatArray();
        for (int bag : new int[] {0, 6, 7, 8, 9, 10, 11, bags - 1}) {
            float[] part = Arrays.copyOfRange(values, (int) bounds[bag], (int) bounds[bag + 1]);
            var alone = new ModelWriter();
            Tensor sum = run(
                    alone,
                    alone.node("ReduceSum", alone.input("x", DataType.F32, -1)),
                    Map.of("x", Tensor.of(part, part.length)));
            assertArrayEquals(sum.toFloatArray(), new float[] {sums[bag]}, "bag " + bag);
        }
    }

    @Test
    void aLoopWithNoEndIsStopped() {
        var writer = new ModelWriter();
        ModelWriter body = body();
        body.output(body.node("Neg", body.input("value", DataType.F32)), DataType.F32);
        String loop = writer.node("Loop", Map.of("body", body), "", "", writer.input("x", DataType.F32));
        assertRefused("at most 65536 trips", writer, loop, Map.of("x", Tensor.of(new float[] {1})));
    }

    @Test
    void aLongSequenceIsRefused() {
        var writer = new ModelWriter();
        String x = writer.input("x", DataType.F32, -1);
        String longer = writer.node("SequenceInsert", writer.node("SplitToSequence", x), x);
        assertRefused("at most 4096 tensors", writer, longer, Map.of("x", Tensor.of(new float[4096], 4096)));
    }

    @Test
    void aSequenceIsNoTensor() {
        var writer = new ModelWriter();
        String negated = writer.node("Neg", writer.node("SequenceConstruct", writer.input("x", DataType.F32)));
        assertRefused("not a sequence", writer, negated, Map.of("x", Tensor.of(new float[] {1})));
    }

    @Test
    void whatABodyLacksIsNamedOnLoading() {
        var writer = new ModelWriter();
        ModelWriter body = body();
        body.output(body.node("Det", "x"), DataType.F32);
        writer.input("x", DataType.F32);
        assertRefused(
                "the operator Det",
                writer,
                writer.node("Loop", Map.of("body", body), writer.integers(0), ""),
                Map.of());
    }

    @Test
    void aRecurrentLayerTakesItsMostStepsAndNoMore() {
        int most = 1 << 14;
        var ones = new float[most];
        Arrays.fill(ones, 1);
        var writer = new ModelWriter();
        float[] counts = run(writer, counter(writer), Map.of("x", Tensor.of(ones, most, 1, 1)))
                .toFloatArray();
        assertArrayEquals(new float[] {1, most}, new float[] {counts[0], counts[most - 1]});
        writer = new ModelWriter();
        assertRefused(
                "at most 16384 steps",
                writer,
                counter(writer),
                Map.of("x", Tensor.of(new float[most + 1], most + 1, 1, 1)));
    }

    private static String counter(ModelWriter writer) {
        String one = writer.weights(new float[] {1}, 1, 1, 1);
        return writer.node(
                "RNN",
                Map.of("activations", new String[] {"Relu"}),
                writer.input("x", DataType.F32, -1, 1, 1),
                one,
                one);
    }
}
