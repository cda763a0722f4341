package dev.halfulp.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Runs that give each row what it would get alone, and runs of only some outputs. */
final class RowsTest {
    private final Device device = Device.open("cpu");
    private final ModelWriter writer = new ModelWriter();

    @AfterEach
    void close() {
        device.close();
    }

    private Model load(String output, DataType type) {
        writer.output(output, type);
        return Model.load(device, writer.toBytes());
    }

    private static Tensor only(Map<String, Tensor> outputs) {
        assertEquals(1, outputs.size());
        return outputs.values().iterator().next();
    }

    private static void assertRefused(String phrase, Runnable action) {
        String message =
                assertThrows(IllegalArgumentException.class, action::run).getMessage();
        assertTrue(message.contains(phrase), message);
    }

    @Test
    void aGraphThatMixesRowsIsAppliedToEachAlone() {
        String x = writer.input("x", DataType.F32, -1, 2);
        String mean = writer.node("ReduceMean", x);
        String count = writer.node(
                "Cast", Map.of("to", ModelWriter.code(DataType.F32)), writer.node("Shape", Map.of("end", 1), x));
        Model model = load(writer.node("Mul", writer.node("Sub", x, mean), count), DataType.F32);
        Map<String, Tensor> rows = Map.of(x, Tensor.of(new float[] {1, 3, 10, 14}, 2, 2));
        assertArrayEquals(new float[] {-12, -8, 6, 14}, only(model.run(rows)).toFloatArray());
        assertArrayEquals(new float[] {-1, 1, -2, 2}, only(model.runRows(rows)).toFloatArray());
        assertArrayEquals(new long[] {2, 2}, only(model.runRows(rows)).shape());
        assertArrayEquals(
                new long[] {0, 2},
                only(model.runRows(Map.of(x, Tensor.of(new float[0], 0, 2)))).shape());
    }

    @Test
    void aModelOfAFixedBatchTakesAnyNumberOfRows() {
        String x = writer.input("x", DataType.F32, 4, 2);
        String pairs = writer.node("Reshape", x, writer.integers(4, 2, 1));
        Model model = load(writer.node("ReduceSum", Map.of("keepdims", 0), pairs, writer.integers(1, 2)), DataType.F32);
        Map<String, Tensor> rows = Map.of(x, Tensor.of(new float[] {1, 2, 3, 4, 5, 6}, 3, 2));
        assertArrayEquals(new float[] {3, 7, 11}, only(model.runRows(rows)).toFloatArray());
        assertRefused("must be F32[4, 2]", () -> model.run(rows));
    }

    @Test
    void rowsWhoseValuesDecideShapesRunOneByOne() {
        String n = writer.input("n", DataType.INT64, -1);
        String range = writer.node("Range", writer.integers(0), n, writer.integers(1));
        String sum = writer.node("ReduceSum", range);
        writer.output(range, DataType.INT64);
        Model model = load(sum, DataType.INT64);
        Map<String, Tensor> rows = Map.of(n, Tensor.of(new long[] {3, 5, 4}, 3));
        assertArrayEquals(
                new long[] {3, 10, 6}, only(model.runRows(rows, Set.of(sum))).toLongArray());
        assertRefused("for row 1", () -> model.runRows(rows));
    }

    @Test
    void inputsMustAgreeInTheirRowsUnlessTheyHaveNoAxes() {
        String sum = writer.node("Add", writer.input("a", DataType.F32, -1), writer.input("b", DataType.F32, -1));
        String scale = writer.input("scale", DataType.F32);
        Model model = load(writer.node("Mul", sum, scale), DataType.F32);
        Tensor two = Tensor.of(new float[] {1, 2}, 2);
        Tensor ten = Tensor.of(new float[] {10});
        assertArrayEquals(
                new float[] {20, 40},
                only(model.runRows(Map.of("a", two, "b", two, scale, ten))).toFloatArray());
        assertRefused(
                "'b' has 1 rows", () -> model.runRows(Map.of("a", two, "b", Tensor.of(new float[1], 1), scale, ten)));
    }

    @Test
    void onlyTheOutputsAskedForAreComputed() {
        String x = writer.input("x", DataType.INT64, -1);
        String negated = writer.node("Neg", x);
        writer.output(negated, DataType.INT64);
        Model model = load(writer.node("Div", x, x), DataType.INT64);
        Map<String, Tensor> zero = Map.of(x, Tensor.of(new long[] {0, 5}, 2));
        assertRefused("divides an integer by zero", () -> model.run(zero));
        assertArrayEquals(
                new long[] {0, -5}, only(model.run(zero, Set.of(negated))).toLongArray());
        assertRefused("gives the outputs", () -> model.run(zero, Set.of("other")));
    }

    @Test
    void aMissingValueIsNoCategory() {
        String x = writer.input("x", DataType.F32, -1);
        Model model = load(
                writer.node("ai.onnx.ml.OneHotEncoder", Map.of("cats_int64s", new long[] {0, 1}), x), DataType.F32);
        assertArrayEquals(
                new float[] {1, 0, 0, 0},
                only(model.run(Map.of(x, Tensor.of(new float[] {0, Float.NaN}, 2))))
                        .toFloatArray());
    }

    @Test
    void tooManyTokensAreNamedAsSuch() {
        String ids = writer.input("ids", DataType.INT64, -1, -1);
        String length = writer.node("Shape", Map.of("start", 1), ids);
        String positions = writer.node("Slice", writer.weights(new float[4], 4, 1), writer.integers(0), length);
        Model model = load(
                writer.node("Add", writer.node("Gather", writer.weights(new float[9], 9, 1), ids), positions),
                DataType.F32);
        assertArrayEquals(
                new long[] {1, 4, 1},
                only(model.run(Map.of(ids, Tensor.of(new long[4], 1, 4)))).shape());
        assertRefused(
                "'ids' has 5 tokens, which is too long for a model with a table of 4 positions",
                () -> model.run(Map.of(ids, Tensor.of(new long[5], 1, 5))));
        assertRefused("the index 9 is outside", () -> model.run(Map.of(ids, Tensor.of(new long[] {9}, 1, 1))));
    }
}
