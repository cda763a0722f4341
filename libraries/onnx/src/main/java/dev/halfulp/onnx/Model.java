package dev.halfulp.onnx;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.onnx.CompiledModel;
import dev.halfulp.internal.onnx.boosters.Booster;
import dev.halfulp.internal.onnx.boosters.Features;
import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.ModelFile;
import dev.halfulp.internal.onnx.graph.ModelTraits;
import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An ONNX, XGBoost or LightGBM model on a device. A row's result never depends on its batch, the threads or the device. A model is safe to
 * share between threads.
 */
public final class Model implements AutoCloseable {
    private final CompiledModel compiled;

    /** The internal RowModel reads this field by its name. */
    private final ModelTraits traits;

    /** For a booster, turns the model's inputs into the matrix that its graph takes. */
    private final Optional<Features> features;

    private Model(Device device, Booster booster, Precision precision) {
        this(device, booster.graph(), Optional.of(booster.features()), precision);
    }

    private Model(Device device, Graph graph, Optional<Features> features, Precision precision) {
        this.features = features;
        this.traits = graph.traits();
        this.compiled = new CompiledModel(Internals.executor(device), graph, precision);
    }

    /**
     * Loads an ONNX model, and any weights that it keeps in other files of its folder; or what XGBoost has saved as JSON or
     * UBJSON, or LightGBM as text. The contents tell which it is.
     *
     * @throws IllegalArgumentException if the file is malformed, or uses operators, attributes or types that are not
     *     supported; the message names them all
     */
    public static Model load(Device device, Path file) throws IOException {
        return load(device, file, Precision.FULL);
    }

    /**
     * Loads a model as {@link #load(Device, Path)} does, with a precision for each product of f32 or f16 values whose right factor is a
     * constant.
     */
    public static Model load(Device device, Path file, Precision precision) throws IOException {
        if (Files.isDirectory(file)) {
            throw new FileSystemException(file.toString(), null, "it is a folder, not a model's file");
        }
        Optional<Booster> booster = Booster.read(file);
        if (booster.isPresent()) {
            return new Model(device, booster.get(), precision);
        }
        try (Arena arena = Arena.ofShared()) {
            return new Model(device, ModelFile.read(file, arena), Optional.empty(), precision);
        }
    }

    /** Loads a model from the contents of its file, which must hold all of its weights. */
    public static Model load(Device device, byte[] contents) {
        return load(device, contents, Precision.FULL);
    }

    /** Loads a model from the contents of its file, with a precision as {@link #load(Device, Path, Precision)} takes it. */
    public static Model load(Device device, byte[] contents, Precision precision) {
        return Booster.read(contents)
                .map(booster -> new Model(device, booster, precision))
                .orElseGet(() -> new Model(device, ModelFile.read(contents), Optional.empty(), precision));
    }

    /** The inputs that {@link #run} needs, in the file's order. */
    public List<TensorInfo> inputs() {
        return features.map(Features::inputs).orElseGet(compiled::inputs).stream()
                .map(Model::describe)
                .toList();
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
        return wrapped(compiled.run(unwrapped(inputs)));
    }

    /**
     * Computes and downloads only some of the outputs, and returns them by name in the order of {@link #outputs}.
     *
     * @throws IllegalArgumentException if an output is unknown, or an input is not as {@link #run(Map)} needs it
     */
    public Map<String, Tensor> run(Map<String, Tensor> inputs, Set<String> outputs) {
        return wrapped(compiled.run(unwrapped(inputs), outputs));
    }

    /**
     * Gives each row exactly what the model gives for that row alone, even where its graph mixes rows, and still runs them as a batch.
     * Rows lie along the first axis of each input and each output, and all rows share an input that has no axes.
     *
     * @throws IllegalArgumentException if the inputs differ in their rows, or are otherwise not as {@link #run(Map)} needs them
     */
    public Map<String, Tensor> runRows(Map<String, Tensor> inputs) {
        return wrapped(compiled.runRows(
                unwrapped(inputs), compiled.outputs().stream().map(Port::name).toList()));
    }

    /**
     * Computes only some of the outputs of {@link #runRows(Map)}.
     *
     * @throws IllegalArgumentException if an output is unknown, or an input is not as {@link #runRows(Map)} needs it
     */
    public Map<String, Tensor> runRows(Map<String, Tensor> inputs, Set<String> outputs) {
        return wrapped(compiled.runRows(unwrapped(inputs), outputs));
    }

    private Map<String, HostTensor> unwrapped(Map<String, Tensor> inputs) {
        var given = new HashMap<String, HostTensor>();
        inputs.forEach((name, tensor) -> given.put(name, tensor.data));
        return features.isPresent() ? features.get().prepare(given) : given;
    }

    private static Map<String, Tensor> wrapped(Map<String, HostTensor> outputs) {
        var results = new LinkedHashMap<String, Tensor>();
        outputs.forEach((name, data) -> results.put(name, new Tensor(data)));
        return Collections.unmodifiableMap(results);
    }

    /** Frees the model's memory on the device, which stays open. */
    @Override
    public void close() {
        compiled.close();
    }
}
