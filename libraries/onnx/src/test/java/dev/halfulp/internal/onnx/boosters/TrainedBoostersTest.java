package dev.halfulp.internal.onnx.boosters;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** XGBoost and LightGBM train models of every kind, and are the oracles for them. */
class TrainedBoostersTest {
    private static final double TOLERANCE = 2e-5;

    @Test
    void everyKindOfModelAgreesWithItsLibrary() throws IOException {
        trainAndCompare(1);
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 5, 6})
    void modelsOfOtherTablesAgreeToo(int seed) throws IOException {
        trainAndCompare(seed);
    }

    private static void trainAndCompare(int seed) throws IOException {
        Needs.tools(Tool.BOOSTERS);
        Path script = Needs.repository().resolve("libraries/onnx/src/test/python/train_boosters.py");
        try (var folder = new Workspace();
                Device cpu = Device.open("cpu");
                Device reference = Device.open("reference")) {
            folder.run(Tool.BOOSTERS, script.toAbsolutePath().toString(), ".", Integer.toString(seed));
            List<Path> cases;
            try (Stream<Path> files = Files.list(folder.path(""))) {
                cases = files.filter(file -> file.toString().endsWith(".case"))
                        .sorted()
                        .toList();
            }
            assertTrue(cases.size() > 80, cases.size() + " cases");
            for (Path file : cases) {
                var given =
                        new Document(file.getFileName().toString(), JsonDecoder.parse(Files.readAllBytes(file), false));
                Path model = folder.path(given.get("model").text());
                Map<String, Tensor> outputs = run(cpu, model, given);
                compare(given.get("outputs"), outputs);
                run(reference, model, given)
                        .forEach((name, tensor) -> assertArrayEquals(
                                tensor.toDoubleArray(), outputs.get(name).toDoubleArray(), given.path()));
            }
        }
    }

    private static Map<String, Tensor> run(Device device, Path file, Document given) throws IOException {
        try (Model model = Model.load(device, file)) {
            int rows = given.get("rows").integer(1, Integer.MAX_VALUE);
            var inputs = new HashMap<String, Tensor>();
            for (TensorInfo input : model.inputs()) {
                Document values = given.get("inputs").get(input.name());
                inputs.put(
                        input.name(),
                        input.type() == ElementType.STRING
                                ? Tensor.of(values.texts().toArray(String[]::new), rows, 1)
                                : Tensor.of(values.numbers(), rows, values.numbers().length / rows));
            }
            return model.run(inputs);
        } catch (IllegalArgumentException e) {
            throw new AssertionError(given.path() + ": " + e.getMessage(), e);
        }
    }

    private static void compare(Document expected, Map<String, Tensor> outputs) {
        for (Object name : ((Map<?, ?>) expected.value()).keySet()) {
            Document theirs = expected.get(name.toString());
            double[] ours = outputs.get(name.toString()).toDoubleArray();
            assertEquals(theirs.numbers().length, ours.length, theirs.path());
            for (int k = 0; k < ours.length; k++) {
                double value = theirs.numbers()[k];
                assertEquals(value, ours[k], TOLERANCE * Math.max(Math.abs(value), 1), theirs.path() + "[" + k + "]");
            }
        }
    }
}
