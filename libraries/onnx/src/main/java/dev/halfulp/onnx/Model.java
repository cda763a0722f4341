package dev.halfulp.onnx;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.onnx.CompiledModel;
import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.ModelFile;
import dev.halfulp.internal.onnx.graph.ModelTraits;
import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.onnx.tensor.HostTensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An ONNX model on a device. A row's result never depends on its batch, the threads or the device. A model is safe to
 * share between threads.
 */
public final class Model implements AutoCloseable {
    private final CompiledModel compiled;

    /** The internal RowModel reads this field by its name. */
    private final ModelTraits traits;

    private Model(Device device, Graph graph) {
        this.traits = graph.traits();
        this.compiled = new CompiledModel(Internals.engine(device), graph);
    }

    /**
     * Loads a model, and any weights that it keeps in other files of its folder.
     *
     * @throws IllegalArgumentException if the file is malformed, or uses operators, attributes or types that are not
     *     supported; the message names them all
     */
    public static Model load(Device device, Path file) throws IOException {
        try (Arena arena = Arena.ofShared()) {
            return new Model(device, ModelFile.read(file, arena));
        }
    }

    /** Loads a model from the contents of its file, which must hold all of its weights. */
    public static Model load(Device device, byte[] contents) {
        return new Model(device, ModelFile.read(contents));
    }

    /** The inputs that {@link #run} needs, in the file's order. */
    public List<TensorInfo> inputs() {
        return compiled.inputs().stream().map(Model::describe).toList();
    }

    /**
     * The outputs, in the file's order. One that the file declares as a sequence of maps, which {@code ZipMap} makes, is
     * a matrix here, with a column for each of {@link #classLabels}.
     */
    public List<TensorInfo> outputs() {
        return compiled.outputs().stream().map(Model::describe).toList();
    }

    private static TensorInfo describe(Port port) {
        return new TensorInfo(port.name(), ElementType.valueOf(port.type().name()), Optional.ofNullable(port.shape()));
    }

    /**
     * A classifier's labels, as a vector of integers or strings in the order of the columns of its probabilities. It is
     * empty if the model names no classes.
     */
    public Optional<Tensor> classLabels() {
        return traits.classLabels().map(Tensor::new);
    }

    /**
     * Computes all outputs, and returns them by name in the order of {@link #outputs}.
     *
     * @throws IllegalArgumentException if an input is missing or unknown, or has the wrong type or shape
     */
    public Map<String, Tensor> run(Map<String, Tensor> inputs) {
        var given = new HashMap<String, HostTensor>();
        inputs.forEach((name, tensor) -> given.put(name, tensor.data));
        var results = new LinkedHashMap<String, Tensor>();
        compiled.run(given).forEach((name, data) -> results.put(name, new Tensor(data)));
        return Collections.unmodifiableMap(results);
    }

    /** Frees the model's memory on the device, which stays open. */
    @Override
    public void close() {
        compiled.close();
    }
}
