package dev.halfulp.onnx;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TypeProto;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ModelTest {
    private final Device device = Device.open("cpu");
    private final ModelWriter writer = new ModelWriter();
    private final String x = writer.input("x", DataType.F32, -1, 1);

    @AfterEach
    void closedModelsHoldNoMemory() {
        assertEquals(0, device.bytesInUse());
        device.close();
    }

    private static void assertRefused(Runnable action, String... phrases) {
        String message =
                assertThrows(IllegalArgumentException.class, action::run).getMessage();
        Stream.of(phrases).forEach(phrase -> assertTrue(message.contains(phrase), message));
    }

    private Model load(String output) {
        writer.output(output, DataType.F32);
        return Model.load(device, writer.toBytes());
    }

    private static float[] run(Model model, float... column) {
        return model.run(Map.of("x", Tensor.of(column, column.length, 1)))
                .values()
                .iterator()
                .next()
                .toFloatArray();
    }

    @Test
    void namesEverythingThatIsNotSupported() {
        String words = writer.node("Identity", writer.input("words", DataType.STRING, -1));
        writer.node("Cast", Map.of("to", ModelWriter.code(DataType.F32)), words);
        writer.node("Cast", Map.of("to", 16), x);
        writer.node("DFT", x, x);
        writer.node("com.example.Add", x, x);
        String last = writer.node("Gelu", Map.of("approximate", "sigmoid", "colour", 1), x);
        assertRefused(
                () -> load(last),
                "operator DFT",
                "operator com.example.Add",
                "approximate = sigmoid",
                "attribute colour",
                "BFLOAT16",
                "Cast from STRING");
    }

    @Test
    void refusesCyclesAndUndefinedNames() {
        String first = writer.node("Neg", "node1");
        assertRefused(() -> load(first), "needs 'node1'");
        writer.node("Neg", first);
        assertRefused(() -> load(first), "cycle");
    }

    @Test
    void refusesEveryCutOfAFile() {
        load(writer.node("ai.onnx.ml.Normalizer", writer.node("Add", x, writer.weights(new float[] {1}))))
                .close();
        byte[] whole = writer.toBytes();
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertRefused(() -> Model.load(device, cut), "cut short");
        }
    }

    @Test
    void aDamagedFileRunsOrIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(Needs.sharedData("models/lr_cancer.onnx"));
        var random = new SplittableRandom(1);
        int refused = 0;
        for (int trial = 0; trial < 2000; trial++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
            try (Model model = Model.load(device, damaged)) {
                model.run(Map.of("X", Tensor.of(new float[60], 2, 30)));
            } catch (IllegalArgumentException e) {
                refused++;
            }
        }
        assertTrue(refused > 100 && refused < 1900);
    }

    @Test
    void checksInputsAndIndices() {
        String indices = writer.input("indices", DataType.INT64, 1);
        Tensor column = Tensor.of(new float[] {5, 6}, 2, 1);
        Tensor last = Tensor.of(new long[] {-1}, 1);
        Model model = load(writer.node("Gather", x, indices));
        assertRefused(() -> model.run(Map.of(x, column)), "takes the inputs [x, indices]");
        assertRefused(
                () -> model.run(Map.of(x, Tensor.of(new float[2], 1, 2), indices, last)), "F32[any, 1], not F32[1, 2]");
        assertRefused(() -> model.run(Map.of(x, Tensor.of(new double[2], 2, 1), indices, last)), "not F64");
        assertRefused(() -> model.run(Map.of(x, column, indices, Tensor.of(new long[] {2}, 1))), "index 2");
        assertRefused(() -> Tensor.of(new float[3], 2, 2), "3 elements");
        assertArrayEquals(
                new float[] {6},
                model.run(Map.of(x, column, indices, last)).get("node0").toFloatArray());
        model.close();
        assertThrows(IllegalStateException.class, () -> model.run(Map.of(x, column, indices, last)));
    }

    @Test
    void aShapeThatIsAnInputIsReadOnEveryRun() {
        String shape = writer.input("shape", DataType.INT64, 2);
        try (Model model = load(writer.node("Reshape", x, shape))) {
            for (long[] sizes : new long[][] {{2, 3}, {3, 2}}) {
                Map<String, Tensor> inputs = Map.of(x, Tensor.of(new float[6], 6, 1), shape, Tensor.of(sizes, 2));
                assertArrayEquals(sizes, model.run(inputs).get("node0").shape());
            }
        }
    }

    @Test
    void aLongChainIsSplitIntoKernels() {
        String one = writer.weights(new float[] {1});
        String last = x;
        for (int k = 0; k < 5000; k++) {
            last = writer.node("Add", last, one);
        }
        try (Model model = load(last)) {
            assertArrayEquals(new float[] {5001, 5002}, run(model, 1, 2));
            assertArrayEquals(new float[0], run(model));
        }
    }

    @Test
    void aConstantFactorMayRepeatAlongAnyAxisOfItsBatch() {
        String rows = writer.node("Expand", x, writer.integers(2, 2, 1, 1));
        String byGroup = writer.node("MatMul", rows, writer.weights(new float[] {1, 2, 3, 4}, 2, 1, 1, 2));
        String byMember = writer.node("MatMul", rows, writer.weights(new float[] {10, 20, 30, 40}, 1, 2, 1, 2));
        try (Model model = load(writer.node("Add", byGroup, byMember))) {
            var ones = new float[20];
            Arrays.fill(ones, 1);
            for (int count : new int[] {1, ones.length}) {
                float[] sums = run(model, Arrays.copyOf(ones, count));
                for (int k = 0; k < 4; k++) {
                    assertEquals(new float[] {11, 31, 13, 33}[k], sums[2 * count * k]);
                }
            }
        }
    }

    @Test
    void largeWeightsAreReadByRunsFoldedAndGivenBack() {
        var values = new float[5000];
        IntStream.range(0, values.length).forEach(k -> values[k] = k);
        String first = writer.weights(values, 1, values.length);
        String second = writer.weights(values, values.length);
        writer.output(second, DataType.F32);
        String sum = writer.node("Add", writer.node("MatMul", x, first), second);
        try (Model model = load(writer.node("Add", sum, writer.node("Neg", first)))) {
            Map<String, Tensor> outputs = model.run(Map.of(x, Tensor.of(new float[] {1}, 1, 1)));
            assertEquals(2, outputs.size());
            outputs.values().forEach(tensor -> assertArrayEquals(values, tensor.toFloatArray()));
        }
    }

    @Test
    void aSequenceOfMapsHasTheTypeOfTheirValues() throws IOException {
        String wide = writer.node("Cast", Map.of("to", ModelWriter.code(DataType.F64)), x);
        writer.output(
                writer.node("ai.onnx.ml.ZipMap", Map.of("classlabels_int64s", new long[] {7}), wide), DataType.F64);
        ModelProto.Builder file = ModelProto.parseFrom(writer.toBytes()).toBuilder();
        TypeProto.Builder type = file.getGraphBuilder().getOutputBuilder(0).getTypeBuilder();
        TypeProto values = type.build();
        type.getSequenceTypeBuilder().getElemTypeBuilder().getMapTypeBuilder().setValueType(values);
        try (Model model = Model.load(device, file.build().toByteArray())) {
            assertEquals(ElementType.F64, model.outputs().getFirst().type());
            assertArrayEquals(new float[] {1, 2}, run(model, 1, 2));
        }
    }

    @Test
    void newShapesNeedNoNewKernels() {
        String square = writer.node("MatMul", x, writer.node("Transpose", x));
        writer.output(writer.node("Softmax", writer.node("Gelu", square)), DataType.F32);
        var compiled = new AtomicInteger();
        Backend cpu = CpuBackend.open(1);
        InvocationHandler counting = (_, method, arguments) -> {
            compiled.addAndGet(method.getName().equals("compile") ? 1 : 0);
            return method.invoke(cpu, arguments);
        };
        try (Device watched = Internals.device((Backend)
                        Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Backend.class}, counting));
                Model model = Model.load(watched, writer.toBytes())) {
            run(model, 1, 2);
            assertTrue(compiled.getAndSet(0) > 0);
            IntStream.range(3, 100).forEach(rows -> run(model, new float[rows]));
            assertEquals(0, compiled.get());
        }
    }

    @Test
    void threadsShareAModel() {
        try (Model model = load(writer.node("CumSum", x, writer.integers(0)))) {
            IntStream.rangeClosed(1, 200).parallel().forEach(rows -> {
                var ones = new float[rows];
                Arrays.fill(ones, 1);
                assertEquals((float) rows, run(model, ones)[rows - 1]);
            });
        }
    }

    @Test
    void externalWeightsComeFromTheModelsFolderOnly(@TempDir Path root) throws IOException {
        writer.output(writer.node("Add", x, writer.weights(new float[] {0})), DataType.F32);
        Path folder = Files.createDirectory(root.resolve("model"));
        byte[] padThenTwo = {9, 0, 0, 0, 0x40};
        Files.write(folder.resolve("weights"), padThenTwo);
        Path outside = Files.write(root.resolve("outside"), padThenTwo);
        Files.createSymbolicLink(folder.resolve("link"), outside);
        Files.write(folder.resolve("short"), new byte[4]);
        try (Model model = loadWithWeightsAt(folder, "weights")) {
            assertArrayEquals(new float[] {3}, run(model, 1));
        }
        for (String location : List.of("../outside", outside.toString(), "link", "")) {
            assertRefused(() -> loadWithWeightsAt(folder, location), "within the model's folder");
        }
        assertRefused(() -> loadWithWeightsAt(folder, "short"), "no 4 bytes at offset 1");
        byte[] contents = Files.readAllBytes(folder.resolve("model.onnx"));
        assertRefused(() -> Model.load(device, contents), "from a path");
    }

    private Model loadWithWeightsAt(Path folder, String location) {
        try {
            ModelProto.Builder model = ModelProto.parseFrom(writer.toBytes()).toBuilder();
            TensorProto.Builder tensor =
                    model.getGraphBuilder().getInitializerBuilder(0).clearRawData();
            tensor.setDataLocation(TensorProto.DataLocation.EXTERNAL);
            tensor.addExternalDataBuilder().setKey("location").setValue(location);
            tensor.addExternalDataBuilder().setKey("offset").setValue("1");
            return Model.load(
                    device,
                    Files.write(folder.resolve("model.onnx"), model.build().toByteArray()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A tree of one branch, which gives 1 for its true side. */
    private Model stump(String mode, float threshold, long missingIsTrue, long falseChild) {
        var stump = new ModelWriter();
        Map<String, Object> attributes = Map.ofEntries(
                Map.entry("nodes_treeids", new long[3]),
                Map.entry("nodes_nodeids", new long[] {0, 1, 2}),
                Map.entry("nodes_featureids", new long[3]),
                Map.entry("nodes_modes", new String[] {"BRANCH_" + mode, "LEAF", "LEAF"}),
                Map.entry("nodes_values", new float[] {threshold, 0, 0}),
                Map.entry("nodes_truenodeids", new long[] {1, 0, 0}),
                Map.entry("nodes_falsenodeids", new long[] {falseChild, 0, 0}),
                Map.entry("nodes_missing_value_tracks_true", new long[] {missingIsTrue, 0, 0}),
                Map.entry("target_treeids", new long[1]),
                Map.entry("target_nodeids", new long[] {1}),
                Map.entry("target_ids", new long[1]),
                Map.entry("target_weights", new float[] {1}));
        stump.output(
                stump.node("ai.onnx.ml.TreeEnsembleRegressor", attributes, stump.input("x", DataType.F32, -1, 1)),
                DataType.F32);
        return Model.load(device, stump.toBytes());
    }

    @Test
    void everyKindOfBranchComparesAsJavaDoes() {
        float[] values = {
            Float.NaN, Float.NEGATIVE_INFINITY, -Float.MIN_VALUE, -0f, 0, 1, Math.nextUp(1f), Float.POSITIVE_INFINITY
        };
        for (String mode : List.of("LEQ", "LT", "GTE", "GT", "EQ", "NEQ")) {
            for (int trial = 0; trial < 2 * values.length; trial++) {
                float threshold = values[trial / 2];
                try (Model model = stump(mode, threshold, trial % 2, 2)) {
                    float[] results = run(model, values);
                    for (int k = 0; k < values.length; k++) {
                        boolean holds = Float.isNaN(values[k]) ? trial % 2 == 1 : holds(values[k], mode, threshold);
                        assertEquals(holds ? 1f : 0f, results[k], values[k] + " " + mode + " " + threshold);
                    }
                }
            }
        }
    }

    private static boolean holds(float value, String mode, float threshold) {
        return switch (mode) {
            case "LEQ" -> value <= threshold;
            case "LT" -> value < threshold;
            case "GTE" -> value >= threshold;
            case "GT" -> value > threshold;
            case "EQ" -> value == threshold;
            default -> value != threshold;
        };
    }

    @Test
    void refusesFaultyTrees() {
        assertRefused(() -> stump("LEQ", 0, 0, 0), "cycle");
        assertRefused(() -> stump("LEQ", 0, 0, 7), "node 7 of tree 0");
    }

    /** PyTorch's exporter joins the directions of a recurrent layer with such a Reshape. */
    @Test
    void aReshapeFindsItsFreeSizeForAnEmptyBatch() {
        String wide = writer.node("Expand", x, writer.integers(2, 1, 3));
        String turned = writer.node("Transpose", Map.of("perm", new long[] {1, 0, 2}), wide);
        String flat = writer.node("Reshape", turned, writer.integers(0, -1));
        try (Model model = load(flat)) {
            Tensor result =
                    model.run(Map.of("x", Tensor.of(new float[0], 0, 1))).get(flat);
            assertArrayEquals(new long[] {0, 6}, result.shape());
        }
    }

    @Test
    void aFolderIsRefusedByName(@TempDir Path folder) {
        String message = assertThrows(IOException.class, () -> Model.load(device, folder))
                .getMessage();
        assertTrue(message.contains(folder + ": it is a folder"), message);
    }
}
