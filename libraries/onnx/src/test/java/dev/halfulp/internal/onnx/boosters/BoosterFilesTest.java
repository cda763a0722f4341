package dev.halfulp.internal.onnx.boosters;

import static dev.halfulp.testing.SmallBoosters.LIGHTGBM;
import static dev.halfulp.testing.SmallBoosters.OLD_XGBOOST;
import static dev.halfulp.testing.SmallBoosters.XGBOOST;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import dev.halfulp.testing.Mutations;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Small files whose results can be worked out by hand, and what becomes of them when they are damaged. */
class BoosterFilesTest {
    private static final List<String> FORMATS = List.of(LIGHTGBM, XGBOOST, ubjson(XGBOOST), OLD_XGBOOST);

    private final Device device = Device.open("reference");

    @AfterEach
    void close() {
        device.close();
    }

    private Model load(String file) {
        return Model.load(device, Mutations.bytes(file));
    }

    private double[] score(String file, String[] fruit, double... sugar) {
        try (Model model = load(file)) {
            return model.run(
                            Map.of("fruit", Tensor.of(fruit, fruit.length, 1), "sugar", Tensor.of(sugar, sugar.length)))
                    .get("values")
                    .toDoubleArray();
        }
    }

    private static void refused(String words, Executable action) {
        String message = assertThrows(IllegalArgumentException.class, action).getMessage();
        assertTrue(message.contains(words), message);
    }

    private void refused(String words, String file) {
        refused(words, () -> load(file));
    }

    @Test
    void eachLibraryComparesInItsOwnWay() {
        String[] fruit = {"pear", "fig", "fig", "fig", ""};
        double[] sugar = {0, 0.1, Math.nextUp(0.1), Double.NaN, Math.nextDown(0.1f)};
        assertArrayEquals(new double[] {1, 2, 4, 4, 2}, score(LIGHTGBM, fruit, sugar));
        assertArrayEquals(new double[] {1, 4, 4, 4, 2}, score(XGBOOST, fruit, sugar));
        assertArrayEquals(new double[] {1, 4, 4, 4, 2}, score(ubjson(XGBOOST), fruit, sugar));
    }

    @Test
    void anUnseenCategoryIsMissingToLightGbmAndAnErrorToXgboost() {
        assertArrayEquals(new double[] {2}, score(LIGHTGBM, new String[] {"quince"}, 0));
        refused("'quince' is not one of the categories that 'fruit'", () -> score(XGBOOST, new String[] {"quince"}, 0));
    }

    @Test
    void anOldEstimatorKeepsItsLabelsAndItsSentinel() {
        try (Model model = load(OLD_XGBOOST)) {
            Map<String, Tensor> outputs = model.run(Map.of("features", Tensor.of(new float[] {-1, -999, 0}, 3, 1)));
            assertArrayEquals(
                    new String[] {"no", "yes", "yes"}, outputs.get("label").toStringArray());
            assertArrayEquals(new float[] {-1, 3, 3}, outputs.get("margins").toFloatArray());
        }
    }

    @Test
    void textFromWindowsGivesTheSame() {
        for (String file : List.of(LIGHTGBM, XGBOOST)) {
            assertArrayEquals(
                    new double[] {1}, score("\357\273\277" + file.replace("\n", "\r\n"), new String[] {"pear"}, 0));
        }
    }

    @Test
    void spacesAtTheEndsOfLinesChangeNothing() {
        assertArrayEquals(new double[] {1}, score(LIGHTGBM.replace("\n", "  \n"), new String[] {"pear"}, 0));
    }

    @Test
    void inputsMustFit() {
        try (Model model = load(LIGHTGBM)) {
            assertEquals(
                    List.of("sugar", "fruit"),
                    model.inputs().stream().map(TensorInfo::name).toList());
            Tensor number = Tensor.of(new double[1], 1, 1);
            refused("takes the inputs [sugar, fruit], not [sugar]", () -> model.run(Map.of("sugar", number)));
            refused("'fruit' must be STRING[1, 1]", () -> model.run(Map.of("sugar", number, "fruit", number)));
        }
        refused("'fruit' must be STRING[2, 1]", () -> score(LIGHTGBM, new String[] {"pear"}, 0, 0));
        assertEquals(0, score(LIGHTGBM, new String[0]).length);
    }

    @Test
    void whatCannotBeScoredIsRefusedByName() {
        refused("CatBoost", "CBM1\0\0\0\0");
        refused("CatBoost", "{\"features_info\": {}, \"oblivious_trees\": []}");
        refused("old binary format", "binf\0\0\0?");
        refused("XGBoost's dump_model", "booster[0]:\n0:leaf=1");
        refused("XGBoost's dump_model", "[\n  { \"nodeid\": 0, \"leaf\": 1 }]");
        refused("LightGBM's dump_model", "{\"name\": \"tree\", \"tree_info\": []}");
        refused("booster gblinear", XGBOOST.replace("\"gbtree\"", "\"gblinear\""));
        refused("objective reg:new", XGBOOST.replace("reg:squarederror", "reg:new"));
        refused("before 3.1", XGBOOST.replace("[3, 4, 2]", "[2, 1, 4]"));
        refused("XGBoost 4", XGBOOST.replace("[3, 4, 2]", "[4, 0, 0]"));
        refused("objective new", LIGHTGBM.replace("=regression", "=new"));
        refused("format v5", LIGHTGBM.replace("=v4", "=v5"));
        // Either feature could be the one column of categories.
        refused("does not tell which features", LIGHTGBM.replace("[0:1] -1", "0:1 -1"));
    }

    @Test
    void inconsistentFilesAreRefused() {
        refused("not a tree", LIGHTGBM.replace("right_child=1 -3", "right_child=1 0"));
        refused("split_feature", LIGHTGBM.replace("split_feature=1 0", "split_feature=2 0"));
        refused("leaf_value has 2 numbers, not 3", LIGHTGBM.replace("=1 2 4", "=1 2"));
        refused("tree_sizes", LIGHTGBM.replace("=200", "=200 200"));
        refused("name of their own", LIGHTGBM.replace("sugar fruit", "fruit fruit"));
        refused("not a tree", XGBOOST.replace("[2, 4, -1", "[2, 1, -1"));
        refused("tests feature 2 of 2", XGBOOST.replace("indices\": [1", "indices\": [2"));
        refused("num_trees", XGBOOST.replace("trees\": \"1", "trees\": \"2"));
        refused("offsets", XGBOOST.replace("[0, 3, 7]", "[0, 3, 6]"));
        refused("base_score", XGBOOST.replace("[0E0]", "[-1E0]").replace("squarederror", "gamma"));
    }

    /** LightGBM's own command ends a file after its parameters, so a cut just there cannot be told. */
    @Test
    void aFileThatIsCutAnywhereIsRefused() {
        for (String file : FORMATS) {
            String whole = file.stripTrailing();
            for (int length = 0; length < whole.length(); length++) {
                String cut = whole.substring(0, length);
                if (!cut.stripTrailing().endsWith("end of parameters")) {
                    refused("cut short", cut);
                }
            }
        }
    }

    @Test
    void damagedFilesAreRefusedOrRun() {
        fuzz(1500);
    }

    @Tag("full")
    @Test
    void manyDamagedFilesAreRefusedOrRun() {
        fuzz(200_000);
    }

    private void fuzz(int seeds) {
        int ran = 0;
        for (String file : FORMATS) {
            for (int seed = 0; seed < seeds; seed++) {
                Model model;
                try {
                    model = load(Mutations.of(file, seed));
                } catch (IllegalArgumentException expected) {
                    continue;
                }
                try (model) {
                    assertEquals(
                            1, model.run(missingRow(model)).get(Booster.MARGINS).shape()[0], "seed " + seed);
                    ran++;
                }
            }
        }
        assertTrue(ran > 0 && ran < seeds, ran + " ran");
    }

    private static Map<String, Tensor> missingRow(Model model) {
        var inputs = new HashMap<String, Tensor>();
        for (TensorInfo input : model.inputs()) {
            int width = Math.toIntExact(input.shape().orElseThrow().getLast());
            var numbers = new float[width];
            numbers[0] = Float.NaN;
            inputs.put(
                    input.name(),
                    input.type() == ElementType.STRING
                            ? Tensor.of(new String[] {""}, 1, 1)
                            : Tensor.of(numbers, 1, width));
        }
        return inputs;
    }

    private static String ubjson(String json) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            write(out, JsonDecoder.parse(Mutations.bytes(json), true));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(StandardCharsets.ISO_8859_1);
    }

    private static void write(DataOutputStream out, Object value) throws IOException {
        if (value instanceof Map<?, ?> fields) {
            out.writeByte('{');
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                writeText(out, field.getKey().toString());
                write(out, field.getValue());
            }
            out.writeByte('}');
        } else if (value instanceof List<?> elements) {
            out.writeBytes("[#U" + (char) elements.size());
            for (Object element : elements) {
                write(out, element);
            }
        } else if (value instanceof double[] numbers) {
            out.writeBytes("[$d#U" + (char) numbers.length);
            for (double number : numbers) {
                out.writeFloat((float) number);
            }
        } else {
            out.writeByte('S');
            writeText(out, value.toString());
        }
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        out.writeByte('L');
        out.writeLong(text.length());
        out.writeBytes(text);
    }
}
