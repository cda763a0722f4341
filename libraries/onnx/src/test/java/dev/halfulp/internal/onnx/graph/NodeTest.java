package dev.halfulp.internal.onnx.graph;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.onnx.CompiledModel;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** ONNX's own tests of its operators. Each one passes, unless it trains, or uses another operator or type. */
final class NodeTest {
    /** These ask for training. */
    private static final Set<String> TRAINING = Set.of(
            "test_batchnorm_epsilon_training_mode",
            "test_batchnorm_example_training_mode",
            "test_training_dropout",
            "test_training_dropout_default",
            "test_training_dropout_default_mask",
            "test_training_dropout_mask");

    @Test
    void eachPassesOrIsRefused() throws IOException {
        Needs.tools(Tool.ONNX_NODE_TESTS);
        var failures = new ArrayList<String>();
        int passed = 0;
        try (Device device = Device.open("cpu");
                Stream<Path> folders = Files.list(Tool.ONNX_NODE_TESTS.require())) {
            for (Path folder : folders.sorted().toList()) {
                try {
                    check(device, folder);
                    passed++;
                } catch (RuntimeException | AssertionError e) {
                    String name = folder.getFileName().toString();
                    String message = String.valueOf(e.getMessage());
                    boolean expected = TRAINING.contains(name)
                            ? message.contains("training_mode")
                            : message.contains("uses what is not supported")
                                    && (message.contains("the operator") || hasOtherTypes(folder));
                    if (!expected) {
                        failures.add(name + ": " + e);
                    }
                }
            }
        }
        assertEquals(List.of(), failures);
        assertEquals(1123, passed);
    }

    private static boolean hasOtherTypes(Path folder) throws IOException {
        GraphProto graph = ModelProto.parseFrom(Files.readAllBytes(folder.resolve("model.onnx")))
                .getGraph();
        return Stream.concat(graph.getInputList().stream(), graph.getOutputList().stream())
                .anyMatch(
                        port -> TensorReader.type(port.getType().getTensorType().getElemType())
                                .isEmpty());
    }

    private static void check(Device device, Path folder) throws IOException {
        try (var model = new CompiledModel(
                Internals.executor(device), ModelFile.read(Files.readAllBytes(folder.resolve("model.onnx"))))) {
            var inputs = new HashMap<String, HostTensor>();
            for (int k = 0; k < model.inputs().size(); k++) {
                inputs.put(model.inputs().get(k).name(), read(folder, "input_" + k));
            }
            Map<String, HostTensor> results = model.run(inputs);
            for (int k = 0; k < model.outputs().size(); k++) {
                compare(
                        read(folder, "output_" + k),
                        results.get(model.outputs().get(k).name()));
            }
        }
    }

    private static HostTensor read(Path folder, String name) throws IOException {
        byte[] bytes = Files.readAllBytes(folder.resolve("test_data_set_0/" + name + ".pb"));
        return new TensorReader(null, null, new HashSet<>()).read(TensorProto.parseFrom(bytes));
    }

    /** With the tolerances of ONNX's own runner. */
    private static void compare(HostTensor expected, HostTensor actual) {
        assertEquals(expected.toString(), actual.toString());
        if (!expected.type().isFloat()) {
            assertArrayEquals(expected.strings(), actual.strings());
            return;
        }
        double[] wanted = expected.doubles();
        double[] found = actual.doubles();
        for (int k = 0; k < wanted.length; k++) {
            assertEquals(wanted[k], found[k], Double.isFinite(wanted[k]) ? 1e-7 + 1e-3 * Math.abs(wanted[k]) : 0);
        }
    }
}
