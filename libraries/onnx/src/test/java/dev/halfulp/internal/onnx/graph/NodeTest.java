package dev.halfulp.internal.onnx.graph;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.onnx.CompiledModel;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Shapes;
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

    /** The others that are refused, each with its cause. */
    private static final Map<String, String> REFUSED = Map.of(
            "test_scan_sum",
            "Scan with the batch axis of opset 8",
            "test_split_to_sequence_2",
            "cannot be joined along axis 1");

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
                    boolean expected = REFUSED.containsKey(name)
                            ? message.contains(REFUSED.get(name))
                            : TRAINING.contains(name)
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
        assertEquals(1218, passed);
    }

    private static boolean hasOtherTypes(Path folder) throws IOException {
        GraphProto graph = graph(folder);
        return Stream.concat(
                        graph.getInputList().stream().map(ValueInfoProto::getType),
                        graph.getOutputList().stream()
                                .map(ValueInfoProto::getType)
                                .map(type -> type.hasSequenceType()
                                        ? type.getSequenceType().getElemType()
                                        : type))
                .anyMatch(type ->
                        TensorReader.type(type.getTensorType().getElemType()).isEmpty());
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
                        givesSequence(folder, k) ? readSequence(folder, "output_" + k) : read(folder, "output_" + k),
                        results.get(model.outputs().get(k).name()));
            }
        }
    }

    private static boolean givesSequence(Path folder, int output) throws IOException {
        return graph(folder).getOutput(output).getType().hasSequenceType();
    }

    private static GraphProto graph(Path folder) throws IOException {
        return ModelProto.parseFrom(Files.readAllBytes(folder.resolve("model.onnx")))
                .getGraph();
    }

    private static ByteString bytes(Path folder, String name) throws IOException {
        return ByteString.copyFrom(Files.readAllBytes(folder.resolve("test_data_set_0/" + name + ".pb")));
    }

    private static HostTensor read(Path folder, String name) throws IOException {
        return tensor(bytes(folder, name));
    }

    private static HostTensor tensor(ByteString bytes) throws IOException {
        return new TensorReader(null, null, new HashSet<>()).read(TensorProto.parseFrom(bytes));
    }

    /** The tensors of a SequenceProto, which are its field 3, side by side along their last axis. */
    private static HostTensor readSequence(Path folder, String name) throws IOException {
        var parts = new ArrayList<HostTensor>();
        for (ByteString each :
                UnknownFieldSet.parseFrom(bytes(folder, name)).getField(3).getLengthDelimitedList()) {
            parts.add(tensor(each));
        }
        int axis = parts.getFirst().shape().length - 1;
        return HostTensor.join(
                Shapes.with(
                        parts.getFirst().shape(),
                        axis,
                        parts.stream().mapToLong(part -> part.shape()[axis]).sum()),
                axis,
                parts);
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
