package dev.halfulp.internal.formats.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.ReadOptions;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Model;
import dev.halfulp.onnx.Tensor;
import dev.halfulp.onnx.TensorInfo;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Networks of floats as PyTorch and ONNX Runtime export them, with the arrays that those give for them. */
final class ExportedNetworksTest {
    private static final Device DEVICE = Device.open("cpu");

    /** Quantised models are compared by their cosines instead. */
    private static final String QUANTISED = ".*-(int8.*|qdq|q4)";

    @AfterAll
    static void close() {
        DEVICE.close();
    }

    @TestFactory
    List<DynamicTest> eachAgreesWithItsOracleAndKeepsItsBitsInABatch() throws IOException {
        try (Stream<Path> folders = Files.list(Needs.sharedData("neural"))) {
            return folders.sorted()
                    .filter(folder -> !nameOf(folder).matches(QUANTISED))
                    .map(folder -> DynamicTest.dynamicTest(nameOf(folder), () -> check(folder)))
                    .toList();
        }
    }

    @TestFactory
    List<DynamicTest> eachQuantisedOneAgreesWithItsOracleAndGivesARowItsOwnScale() throws IOException {
        try (Stream<Path> folders = Files.list(Needs.sharedData("neural"))) {
            return folders.sorted()
                    .filter(folder -> nameOf(folder).matches(QUANTISED))
                    .map(folder -> DynamicTest.dynamicTest(nameOf(folder), () -> checkQuantised(folder)))
                    .toList();
        }
    }

    private static void checkQuantised(Path folder) throws IOException {
        Path file = folder.resolve("model.onnx");
        try (Device device = Device.open("cpu");
                Model model = Model.load(device, file)) {
            assertTrue(device.bytesInUse() < Files.size(file), "the weights stay small");
            Map<String, Tensor> inputs = read(folder.resolve("inputs"), model.inputs());
            Map<String, Tensor> results = model.run(inputs);
            read(folder.resolve("expected"), model.outputs()).forEach((name, expected) -> {
                double[] x = expected.toDoubleArray();
                double[] y = results.get(name).toDoubleArray();
                assertEquals(1, dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y)), 1e-6, name);
            });
            var last = new HashMap<String, Tensor>();
            inputs.forEach((name, tensor) -> last.put(name, lastRow(tensor)));
            Map<String, Tensor> alone = model.run(last);
            model.runRows(inputs)
                    .forEach((name, rows) -> assertArrayEquals(
                            alone.get(name).toDoubleArray(), lastRow(rows).toDoubleArray(), name));
        }
    }

    private static double dot(double[] x, double[] y) {
        return IntStream.range(0, x.length).mapToDouble(k -> x[k] * y[k]).sum();
    }

    private static String nameOf(Path folder) {
        return folder.getFileName().toString();
    }

    private static void check(Path folder) throws IOException {
        try (Model model = Model.load(DEVICE, folder.resolve("model.onnx"))) {
            Map<String, Tensor> inputs = read(folder.resolve("inputs"), model.inputs());
            Map<String, Tensor> results = model.run(inputs);
            double tolerance = nameOf(folder).contains("fp16") ? 1e-2 : 1e-4;
            read(folder.resolve("expected"), model.outputs()).forEach((name, expected) -> {
                assertArrayEquals(expected.shape(), results.get(name).shape(), name);
                assertArrayEquals(expected.toDoubleArray(), results.get(name).toDoubleArray(), tolerance, name);
            });
            // The indices of an embedding bag are one list for all rows.
            if (inputs.containsKey("offsets")) {
                return;
            }
            var last = new HashMap<String, Tensor>();
            inputs.forEach((name, tensor) -> last.put(name, lastRow(tensor)));
            Map<String, Tensor> alone = model.run(last);
            Map<String, Tensor> byRows = model.runRows(inputs);
            assertEquals(results.keySet(), byRows.keySet());
            byRows.forEach((name, rows) -> {
                assertArrayEquals(results.get(name).toDoubleArray(), rows.toDoubleArray(), name);
                assertArrayEquals(alone.get(name).toDoubleArray(), lastRow(rows).toDoubleArray(), name);
            });
        }
    }

    private static Map<String, Tensor> read(Path folder, List<TensorInfo> ports) {
        var tensors = new HashMap<String, Tensor>();
        for (TensorInfo port : ports) {
            try (Input file = Input.open(folder.resolve(port.name() + ".npy").toString())) {
                tensors.put(port.name(), TensorFile.read(file, ReadOptions.detect(_ -> {}), port));
            }
        }
        return tensors;
    }

    private static Tensor lastRow(Tensor tensor) {
        long[] shape = tensor.shape();
        int start = tensor.length() - (int) (tensor.length() / shape[0]);
        shape[0] = 1;
        if (tensor.type() == ElementType.INT32) {
            return Tensor.of(
                    Arrays.stream(tensor.toLongArray())
                            .skip(start)
                            .mapToInt(Math::toIntExact)
                            .toArray(),
                    shape);
        }
        return tensor.type() == ElementType.INT64
                ? Tensor.of(Arrays.copyOfRange(tensor.toLongArray(), start, tensor.length()), shape)
                : Tensor.of(Arrays.copyOfRange(tensor.toFloatArray(), start, tensor.length()), shape);
    }
}
