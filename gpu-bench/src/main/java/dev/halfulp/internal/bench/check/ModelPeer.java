package dev.halfulp.internal.bench.check;

import dev.halfulp.internal.bench.PythonLibraries;
import dev.halfulp.internal.toolchain.ToolException;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.onnx.ElementType;
import dev.halfulp.onnx.Tensor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A Python process that times models in ONNX Runtime, LightGBM or XGBoost. It runs {@code time_models.py}. */
final class ModelPeer implements AutoCloseable {
    /**
     * What a run took.
     *
     * @param difference the largest between its outputs and ours, if it was given any
     * @param provider the execution provider that ONNX Runtime used, or the other library
     */
    record Reply(long nanos, double difference, String provider) {}

    private record Array(String name, String file, String type, List<Long> shape) {}

    private record Request(String library, String model, List<Array> inputs, List<Array> outputs) {}

    private final Python process;

    /**
     * Starts the libraries for one of our devices.
     *
     * @throws ToolException if there is no Python, or none of them in it
     */
    ModelPeer(String python, String device, int threads) {
        process = new Python(python, "time_models.py", device, "" + threads);
    }

    String version() {
        return process.description;
    }

    /** Loads a model and runs it once, and compares its floats with ours, in f32. Inputs are f32 or int64. */
    Reply load(Path model, Map<String, Tensor> inputs, Map<String, Tensor> ours) {
        try (var folder = new Workspace()) {
            List<Array> outputs = write(folder, "output", ours).stream()
                    .filter(array -> array.type.equals("float32"))
                    .toList();
            return process.ask(
                    new Request(
                            PythonLibraries.of(model),
                            model.toAbsolutePath().toString(),
                            write(folder, "input", inputs),
                            outputs),
                    Reply.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs the last model again, and gives the nanoseconds. */
    long run() {
        return process.ask(Map.of(), Reply.class).nanos();
    }

    private static List<Array> write(Workspace folder, String prefix, Map<String, Tensor> tensors) throws IOException {
        var arrays = new ArrayList<Array>();
        for (var entry : tensors.entrySet()) {
            Tensor tensor = entry.getValue();
            boolean floats = tensor.type() == ElementType.F32 || tensor.type() == ElementType.F64;
            if (floats || tensor.type() == ElementType.INT64) {
                MemorySegment values = floats
                        ? MemorySegment.ofArray(tensor.toFloatArray())
                        : MemorySegment.ofArray(tensor.toLongArray());
                Path file = Files.write(folder.path(prefix + arrays.size()), values.toArray(ValueLayout.JAVA_BYTE));
                arrays.add(new Array(
                        entry.getKey(),
                        file.toString(),
                        floats ? "float32" : "int64",
                        Arrays.stream(tensor.shape()).boxed().toList()));
            }
        }
        return arrays;
    }

    @Override
    public void close() {
        process.close();
    }
}
