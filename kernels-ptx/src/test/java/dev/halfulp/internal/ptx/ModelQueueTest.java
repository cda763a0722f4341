package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.SampleModels;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.simulator.SimulatedDriver;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How often a model's run waits and compiles, against the stand-in driver. None of this is a GPU run. */
class ModelQueueTest {
    private final SimulatedDriver driver = new SimulatedDriver();
    private final Device card = Internals.device(new CudaProvider(() -> driver).open(0, 1));
    private final ModelWriter writer = new ModelWriter();

    @AfterEach
    void everythingIsGivenBack() {
        card.close();
        assertEquals(0, driver.resourcesHeld());
    }

    private Map<String, Tensor> run(int waits, Model model, Map<String, Tensor> inputs) {
        int before = driver.waits();
        Map<String, Tensor> outputs = model.run(inputs);
        assertEquals(waits, driver.waits() - before);
        return outputs;
    }

    @Test
    void allOutputsArriveTogether() {
        String x = writer.input("x", DataType.F32, -1, 2);
        String label = writer.node("ArgMax", Map.of("axis", 1), x);
        writer.output(label, DataType.INT64);
        writer.output(writer.node("Neg", x), DataType.F32);
        writer.output(writer.node("IsNaN", x), DataType.BOOL);
        try (Model model = Model.load(card, writer.toBytes())) {
            Map<String, Tensor> outputs = run(1, model, Map.of(x, Tensor.of(new float[] {1, 2, 4, 3}, 2, 2)));
            assertArrayEquals(new long[] {1, 0}, outputs.get(label).toLongArray());
        }
    }

    /** The host looks a category up only if it must tell the last of equal ones. */
    @ParameterizedTest
    @CsvSource({"6, 1", "5, 2"})
    void categoricalColumnsShareAtMostOneMoreWait(long middle, int waits) {
        String x = writer.input("x", DataType.F32, -1, 3);
        var columns = new String[3];
        for (int k = 0; k < columns.length; k++) {
            columns[k] = writer.node(
                    "ai.onnx.ml.OneHotEncoder",
                    Map.of("cats_int64s", new long[] {5, middle, 7}),
                    writer.node("Gather", Map.of("axis", 1), x, writer.integers(k)));
        }
        String ones = writer.node("Concat", Map.of("axis", 2), columns);
        writer.output(ones, DataType.F32);
        writer.output(writer.node("ArgMax", Map.of("axis", 2), ones), DataType.INT64);
        try (Model model = Model.load(card, writer.toBytes())) {
            Map<String, Tensor> outputs = run(waits, model, Map.of(x, Tensor.of(new float[] {7, 8, 5}, 1, 3)));
            assertArrayEquals(
                    new float[] {0, 0, 1, 0, 0, 0, middle == 5 ? 0 : 1, middle == 5 ? 1 : 0, 0},
                    outputs.get(ones).toFloatArray());
        }
    }

    @Test
    void treesCompileNothingForANewBatch() {
        try (Model model = Model.load(card, SampleModels.forest(3, 20, 2, 2))) {
            run(1, model, Map.of("x", Tensor.of(new float[2], 1, 2)));
            int warm = driver.modulesLoaded();
            for (int rows : new int[] {2, 3, 33, 300}) {
                run(1, model, Map.of("x", Tensor.of(new float[2 * rows], rows, 2)));
            }
            assertEquals(warm, driver.modulesLoaded());
        }
    }

    @Test
    void anEncoderCompilesNothingForShapesOfTheClassesThatItHasSeen() {
        try (Model model = Model.load(card, SampleModels.encoder(3, 1, 2, 8))) {
            encode(model, 2, 17);
            int warm = driver.modulesLoaded();
            encode(model, 3, 19);
            encode(model, 2, 22);
            assertEquals(warm, driver.modulesLoaded());
        }
    }

    private void encode(Model model, int sentences, int tokens) {
        Tensor ids = Tensor.of(new long[sentences * tokens], sentences, tokens);
        run(1, model, Map.of("ids", ids, "mask", ids));
    }
}
