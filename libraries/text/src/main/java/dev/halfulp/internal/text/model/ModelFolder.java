package dev.halfulp.internal.text.model;

import dev.halfulp.internal.text.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The files of a model as sentence-transformers saves it. Any of the settings may be absent, as for a lone ONNX file. */
public final class ModelFolder {
    /** A step after the transformer: the last word of its Python class, and the folder of its files. */
    public record Step(String kind, Json type, Path folder) {}

    private final Path root;
    private final Path network;
    private final List<Step> steps = new ArrayList<>();
    private final Json general;
    private final Json config;
    private final Json transformerSettings;
    private final Json tokenizerSettings;
    private Path transformer;

    /** Takes a folder, or an ONNX file. A file in a model's folder, or in the {@code onnx} folder there, has its settings. */
    public ModelFolder(Path given) throws IOException {
        if (!Files.exists(given)) {
            throw new NoSuchFileException(given.toString());
        }
        boolean isFolder = Files.isDirectory(given);
        root = isFolder && !given.toAbsolutePath().normalize().endsWith("onnx") ? given : rootAbove(given, isFolder);
        transformer = root;
        Json modules = Json.readIfPresent(root.resolve("modules.json"));
        for (Json module : modules.elements()) {
            String type = module.get("type").string();
            var step =
                    new Step(type.substring(type.lastIndexOf('.') + 1), module.get("type"), inside(module.get("path")));
            if (step.kind.equals("Transformer")) {
                transformer = step.folder;
            } else {
                steps.add(step);
            }
        }
        if (modules.isAbsent() && Files.exists(root.resolve("1_Pooling/config.json"))) {
            steps.add(new Step("Pooling", modules, root.resolve("1_Pooling")));
            steps.add(new Step("Normalize", modules, root));
        }
        network = isFolder ? findNetwork() : given;
        general = Json.readIfPresent(root.resolve("config_sentence_transformers.json"));
        config = Json.readIfPresent(transformer.resolve("config.json"));
        transformerSettings = Json.readIfPresent(transformer.resolve("sentence_bert_config.json"));
        tokenizerSettings = Json.readIfPresent(transformer.resolve("tokenizer_config.json"));
    }

    private static Path rootAbove(Path given, boolean isFolder) {
        Path absolute = given.toAbsolutePath().normalize();
        Path folder = isFolder ? absolute : absolute.getParent();
        boolean belongsAbove = folder.endsWith("onnx")
                && Stream.of("modules.json", "tokenizer.json")
                        .anyMatch(name -> Files.exists(folder.resolveSibling(name)));
        return belongsAbove ? folder.getParent() : folder;
    }

    private Path inside(Json path) {
        String name = path.string("");
        if (!name.matches("[\\w./-]*") || name.startsWith("/") || name.contains("..")) {
            throw path.fault("must name a folder inside the model's");
        }
        return root.resolve(name);
    }

    private Path findNetwork() throws IOException {
        List<Path> folders = Stream.of(transformer.resolve("onnx"), transformer, root.resolve("onnx"))
                .distinct()
                .filter(Files::isDirectory)
                .toList();
        var candidates = new ArrayList<Path>();
        for (Path folder : folders) {
            if (Files.exists(folder.resolve("model.onnx"))) {
                return folder.resolve("model.onnx");
            }
            try (Stream<Path> files = Files.list(folder)) {
                files.filter(file -> file.toString().endsWith(".onnx")).sorted().forEach(candidates::add);
            }
        }
        if (candidates.size() != 1) {
            throw new IllegalArgumentException(root + " has no onnx/model.onnx; "
                    + (candidates.isEmpty()
                            ? "download that file too, or export the model to ONNX"
                            : "name one of " + candidates));
        }
        return candidates.getFirst();
    }

    public Path network() {
        return network;
    }

    public Path tokenizer() {
        return Stream.of(transformer.resolve("tokenizer.json"), network.resolveSibling("tokenizer.json"))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "there is no tokenizer.json in " + transformer + "; name the model's tokeniser"));
    }

    public List<Step> steps() {
        return steps;
    }

    public boolean lowerCase() {
        return transformerSettings.get("do_lower_case").flag(false);
    }

    /** The prompt of the first of some names that has one, or else the default prompt, which may be empty. */
    public String prompt(String... names) {
        Json prompts = general.get("prompts");
        return Stream.concat(
                        Stream.of(names),
                        Stream.of(general.get("default_prompt_name").string("")))
                .map(name -> prompts.get(name).string(""))
                .filter(prompt -> !prompt.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** How many of a vector's first elements are kept. */
    public int keptDimensions() {
        return general.get("truncate_dim").count(Integer.MAX_VALUE);
    }

    /** The longest text that the settings allow, in tokens. */
    public OptionalInt maxTokens() {
        Json own = transformerSettings.get("max_seq_length");
        if (!own.isAbsent()) {
            return OptionalInt.of(own.count());
        }
        // A tokeniser with no limit gives 1e30, and a network with none gives -1.
        return Stream.of(tokenizerSettings.get("model_max_length"), config.get("max_position_embeddings"))
                .filter(limit -> !limit.isAbsent())
                .mapToDouble(limit -> limit.number().doubleValue())
                .filter(limit -> limit > 0 && limit < Integer.MAX_VALUE)
                .mapToInt(limit -> (int) limit)
                .min();
    }

    public Json truncationSide() {
        return tokenizerSettings.get("truncation_side");
    }

    /** Whether a cross-encoder's logit goes through the sigmoid, as it does unless its configuration says otherwise. */
    public boolean scoresThroughSigmoid() {
        Json activation = general.get("activation_fn")
                .or(config.get("sentence_transformers").get("activation_fn"))
                .or(config.get("sbert_ce_default_activation_function"));
        return activation.isAbsent()
                ? !config.isAbsent()
                : activation(activation, "Sigmoid").isPresent();
    }

    /** The ONNX operator for one of PyTorch's activations, which must be among some, or nothing for the identity. */
    static Optional<String> activation(Json name, String... supported) {
        String kind = name.string().substring(name.string().lastIndexOf('.') + 1);
        if (kind.equals("Identity")) {
            return Optional.empty();
        }
        return Optional.of(
                Stream.of(supported).filter(kind::equalsIgnoreCase).findFirst().orElseThrow(name::unsupported));
    }
}
