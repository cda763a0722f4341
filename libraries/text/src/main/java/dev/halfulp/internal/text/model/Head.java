package dev.halfulp.internal.text.model;

import dev.halfulp.internal.onnx.graph.Graph;
import dev.halfulp.internal.onnx.graph.ModelFile;
import dev.halfulp.internal.onnx.graph.ModelWriter;
import dev.halfulp.internal.onnx.graph.Port;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.text.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The operators that turn one of a network's outputs into a row of f32 for each text. They join its graph. */
public final class Head {
    /** An input whose second size is the number of a prompt's tokens, which pooling passes over. Its values are unused. */
    static final String PROMPT = "halfulp/prompt";

    private static final Set<String> TOKEN_STATES = Set.of("last_hidden_state", "token_embeddings");
    private static final Set<String> FINISHED_VECTORS =
            Set.of("sentence_embedding", "sentence_embeddings", "text_embeds");

    /** The flags by which most folders choose their pooling, and the names that newer ones give instead. */
    private static final Map<String, String> POOLING_FLAGS = Map.of(
            "cls_token", "cls",
            "mean_tokens", "mean",
            "max_tokens", "max",
            "lasttoken", "lasttoken",
            "mean_sqrt_len_tokens", "mean_sqrt_len_tokens",
            "weightedmean_tokens", "weightedmean");

    private final ModelWriter writer = new ModelWriter("halfulp/");
    private final Graph network;
    private String value;

    private Head(Graph network, Port source) {
        this.network = network;
        value = writer.input(source.name(), source.type());
        apply("Cast", Map.of("to", ModelWriter.code(DataType.F32)));
    }

    /**
     * The graph of an embedding model.
     *
     * @param pooling in sentence-transformers' words, in place of the folder's
     */
    public static Graph ofVectors(Graph network, ModelFolder folder, Optional<String> pooling) throws IOException {
        List<ModelFolder.Step> steps = folder.steps();
        for (ModelFolder.Step step : steps) {
            if (!Set.of("Pooling", "Dense", "Normalize", "Dropout").contains(step.kind())) {
                throw step.type().unsupported();
            }
        }
        Optional<Path> poolingFolder = steps.stream()
                .filter(step -> step.kind().equals("Pooling"))
                .map(ModelFolder.Step::folder)
                .findFirst();
        Optional<Port> states = output(network, TOKEN_STATES).or(() -> ofRank(network, 3));
        Optional<Port> finished = output(network, FINISHED_VECTORS);
        boolean lacksWeights =
                steps.stream().anyMatch(step -> step.kind().equals("Dense") && !Files.exists(weightsOf(step.folder())));
        Head head;
        if (pooling.isEmpty() && finished.isPresent() && (poolingFolder.isEmpty() || lacksWeights)) {
            head = new Head(network, finished.get());
        } else if (pooling.isEmpty() && states.isEmpty() && ofRank(network, 2).isPresent()) {
            head = new Head(network, finished.orElse(ofRank(network, 2).get()));
        } else {
            head = new Head(
                    network,
                    states.or(() -> network.outputs().stream()
                                    .filter(port -> port.shape() == null)
                                    .findFirst())
                            .orElseThrow(
                                    () -> new IllegalArgumentException(
                                            "the model has no output with a vector for each token, so there is nothing to pool")));
            Json settings = poolingFolder.isEmpty()
                    ? null
                    : Json.read(poolingFolder.get().resolve("config.json"));
            if (settings == null && pooling.isEmpty()) {
                throw new IllegalArgumentException(
                        "the model does not say how its tokens' vectors become one: download its"
                                + " 1_Pooling/config.json too, or choose the pooling that it was trained with"
                                + " (--pooling, or TextOptions.withPooling)");
            }
            if (settings != null && !settings.get("include_prompt").flag(true)) {
                head.dropPrompt();
            }
            head.pool(pooling.orElseGet(() -> poolingOf(settings)));
            head.project(steps);
        }
        if (steps.isEmpty() || steps.getLast().kind().equals("Normalize")) {
            head.normalize();
        }
        if (folder.keptDimensions() < Integer.MAX_VALUE) {
            head.slice(head.writer.integers(0), folder.keptDimensions());
        }
        return head.join();
    }

    /** The graph of a cross-encoder. */
    public static Graph ofScores(Graph network, ModelFolder folder) {
        if (!folder.steps().isEmpty()) {
            throw folder.steps()
                    .getFirst()
                    .type()
                    .fault("is '" + folder.steps().getFirst().kind()
                            + "', but a reranker must be a cross-encoder with no further steps");
        }
        Port logits = output(network, Set.of("logits")).orElse(network.outputs().getFirst());
        if (logits.shape() != null && logits.shape().size() > 2) {
            throw new IllegalArgumentException("the model's output '" + logits.name()
                    + "' has numbers for each token, but a reranker must be a cross-encoder, which gives one score");
        }
        var head = new Head(network, logits);
        if (folder.scoresThroughSigmoid()) {
            head.apply("Sigmoid", Map.of());
        }
        return head.join();
    }

    private static Optional<Port> output(Graph network, Set<String> names) {
        return network.outputs().stream()
                .filter(port -> names.contains(port.name()))
                .findFirst();
    }

    private static Optional<Port> ofRank(Graph network, int rank) {
        return network.outputs().stream()
                .filter(port -> port.shape() != null && port.shape().size() == rank)
                .findFirst();
    }

    private static String poolingOf(Json settings) {
        Json named = settings.get("pooling_mode");
        List<String> modes = named.isAbsent()
                ? POOLING_FLAGS.keySet().stream()
                        .filter(flag -> settings.get("pooling_mode_" + flag).flag(false))
                        .map(POOLING_FLAGS::get)
                        .sorted()
                        .toList()
                : (named.isArray() ? named.elements().stream() : Stream.of(named))
                        .map(Json::string)
                        .toList();
        if (modes.size() != 1 || !Set.of("mean", "cls", "lasttoken", "max").contains(modes.getFirst())) {
            throw settings.fault(
                    "asks for the pooling " + modes + ", but it must be one of mean, cls, lasttoken and max");
        }
        return modes.getFirst();
    }

    private void apply(String operator, Map<String, Object> attributes, String... more) {
        value = writer.node(
                operator,
                attributes,
                Stream.concat(Stream.of(value), Stream.of(more)).toArray(String[]::new));
    }

    private void slice(String start, long end) {
        apply("Slice", Map.of(), start, writer.integers(end), writer.integers(1));
    }

    private void dropPrompt() {
        slice(writer.node("Shape", Map.of("start", 1), writer.input(PROMPT, DataType.INT64, -1, -1)), Long.MAX_VALUE);
    }

    private void pool(String mode) {
        if (mode.equals("mean") || mode.equals("max")) {
            apply(mode.equals("mean") ? "ReduceMean" : "ReduceMax", Map.of("keepdims", 0), writer.integers(1));
        } else {
            boolean first = mode.equals("cls");
            slice(writer.integers(first ? 0 : -1), first ? 1 : Long.MAX_VALUE);
            apply("Squeeze", Map.of(), writer.integers(1));
        }
    }

    /** The steps between the pooling and a last normalisation. */
    private void project(List<ModelFolder.Step> steps) throws IOException {
        for (ModelFolder.Step step : steps) {
            if (step.kind().equals("Dense")) {
                dense(step.folder());
            } else if (step.kind().equals("Normalize") && !step.equals(steps.getLast())) {
                normalize();
            }
        }
    }

    private static Path weightsOf(Path dense) {
        return dense.resolve("model.safetensors");
    }

    private void dense(Path folder) throws IOException {
        Json settings = Json.read(folder.resolve("config.json"));
        if (settings.get("use_residual").flag(false)) {
            throw settings.get("use_residual").fault("is not supported");
        }
        var weights = new Safetensors(weightsOf(folder));
        long in = settings.get("in_features").count();
        long out = settings.get("out_features").count();
        apply("Gemm", Map.of("transB", 1), writer.weights(weights.floats("linear.weight", out * in), out, in));
        if (settings.get("bias").flag(true)) {
            apply("Add", Map.of(), writer.weights(weights.floats("linear.bias", out), out));
        }
        ModelFolder.activation(settings.get("activation_function"), "Tanh", "Relu", "Gelu", "Sigmoid")
                .ifPresent(operator -> apply(operator, Map.of()));
    }

    private void normalize() {
        apply("LpNormalization", Map.of());
    }

    private Graph join() {
        writer.output(value, DataType.F32);
        Graph head = ModelFile.read(writer.toBytes());
        var weights = new HashMap<>(network.weights());
        weights.putAll(head.weights());
        var bulk = new HashMap<>(network.bulk());
        bulk.putAll(head.bulk());
        return new Graph(
                Stream.concat(network.inputs().stream(), head.inputs().stream().skip(1))
                        .toList(),
                head.outputs(),
                weights,
                bulk,
                Stream.concat(network.nodes().stream(), head.nodes().stream()).toList(),
                network.unsupported(),
                network.traits());
    }
}
