package dev.halfulp.internal.onnx.graph;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnx.proto.OnnxMl.TensorProto;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.onnx.CompiledModel;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Control flow, recurrent layers, SVMs, text features, integers and quantised attention agree with ONNX Runtime, and
 * have the same bits on two devices.
 */
final class OnnxRuntimeTest {
    private static final double TOLERANCE = 1e-4;

    @Test
    void eachCaseAgrees(@TempDir Path written) throws IOException {
        writeAndCheck(101, written);
    }

    @Test
    void theModelsOfMlNetAgree(@TempDir Path written) throws IOException {
        writeAndCheck(3, written, Needs.sharedData("mlnet").toAbsolutePath());
    }

    /** ONNX Runtime refuses it too. */
    @Test
    void oneOfMlNetThatGivesStringsForFloatsIsRefused() throws IOException {
        byte[] file = Files.readAllBytes(Needs.sharedData("mlnet/key-to-vector.onnx"));
        try (Device cpu = Device.open("cpu");
                var model = new CompiledModel(Internals.executor(cpu), ModelFile.read(file))) {
            var inputs = new HashMap<String, HostTensor>();
            model.inputs().forEach(input -> inputs.put(input.name(), HostTensor.blank(input.type(), 0, 1)));
            String message = Assertions.assertThrows(IllegalArgumentException.class, () -> model.run(inputs))
                    .getMessage();
            assertTrue(message.contains("'F2.output' is declared as F32, but is STRING"), message);
        }
    }

    private static void writeAndCheck(int count, Path written, Path... more) throws IOException {
        Needs.tools(Tool.ONNX_RUNTIME);
        Path script = Needs.repository().resolve("libraries/onnx/src/test/python/write_cases.py");
        try (var folder = new Workspace();
                Device cpu = Device.open("cpu");
                Device reference = Device.open("reference")) {
            folder.run(
                    Tool.ONNX_RUNTIME,
                    Stream.concat(Stream.of(script.toAbsolutePath(), written), Stream.of(more))
                            .map(Path::toString)
                            .toArray(String[]::new));
            List<Path> cases = foldersOf(written);
            assertEquals(count, cases.size());
            Assertions.assertAll(cases.stream().map(each -> () -> check(each, cpu, reference)));
        }
    }

    private static List<Path> foldersOf(Path folder) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(Files::isDirectory).sorted().toList();
        }
    }

    /** One model takes all runs of a case, so later ones meet the plans that earlier ones have left. */
    private static void check(Path folder, Device cpu, Device reference) throws IOException {
        try (CompiledModel model = load(cpu, folder);
                CompiledModel twin = load(reference, folder)) {
            for (Path run : foldersOf(folder)) {
                var inputs = new HashMap<String, HostTensor>();
                for (Port input : model.inputs()) {
                    inputs.put(input.name(), read(run.resolve(input.name())));
                }
                Map<String, HostTensor> results = model.run(inputs);
                for (Map.Entry<String, HostTensor> entry : twin.run(inputs).entrySet()) {
                    String name = folder.getFileName() + " " + run.getFileName() + " " + entry.getKey();
                    assertArrayEquals(
                            entry.getValue().strings(),
                            results.get(entry.getKey()).strings(),
                            name);
                    compare(read(run.resolve(entry.getKey())), entry.getValue(), name);
                }
            }
        } catch (IllegalArgumentException e) {
            throw new AssertionError(folder.getFileName() + ": " + e.getMessage(), e);
        }
    }

    private static CompiledModel load(Device device, Path folder) throws IOException {
        return new CompiledModel(
                Internals.executor(device), ModelFile.read(Files.readAllBytes(folder.resolve("model.onnx"))));
    }

    private static HostTensor read(Path file) throws IOException {
        return new TensorReader(null, null, new HashSet<>()).read(TensorProto.parseFrom(Files.readAllBytes(file)));
    }

    private static void compare(HostTensor expected, HostTensor actual, String name) {
        assertEquals(expected.toString(), actual.toString(), name);
        if (!expected.type().isFloat()) {
            assertArrayEquals(expected.strings(), actual.strings(), name);
            return;
        }
        double[] wanted = expected.doubles();
        double[] found = actual.doubles();
        for (int k = 0; k < wanted.length; k++) {
            assertEquals(wanted[k], found[k], TOLERANCE * Math.max(1, Math.abs(wanted[k])), name + "[" + k + "]");
        }
    }
}
