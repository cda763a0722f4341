package dev.halfulp.internal.onnx.boosters;

import dev.halfulp.internal.onnx.graph.Graph;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A model that XGBoost or LightGBM has saved.
 *
 * @param graph takes the matrix that the features make of the model's inputs
 */
public record Booster(Features features, Graph graph) {
    /** The number of bytes at the start of a file that tell its format. */
    public static final int START_BYTES = 64;

    /** The output that holds the sums of the trees, before the link function. */
    public static final String MARGINS = "margins";

    private static final long MAX_BYTES = Integer.MAX_VALUE - 8;

    /** The formats that start in a way that no ONNX file does. Text may have a byte-order mark. */
    private enum Format {
        UBJSON("\\{[iUIlL#$]"),
        JSON("(\357\273\277)?\\s*\\{\\s*\""),
        LIGHTGBM("(\357\273\277)?tree[ \t]*[\r\n]"),
        CATBOOST("CBM1"),
        XGBOOST_BINARY("binf"),
        XGBOOST_DUMP("booster\\[0]|0:\\[|\\[\\s*\\{\\s*\"nodeid\"");

        private final Pattern start;

        Format(String start) {
            this.start = Pattern.compile(start);
        }

        static Optional<Format> of(byte[] contents) {
            var text = new String(contents, 0, Math.min(contents.length, START_BYTES), StandardCharsets.ISO_8859_1);
            for (Format format : values()) {
                if (format.start.matcher(text).lookingAt()) {
                    return Optional.of(format);
                }
            }
            return Optional.empty();
        }
    }

    /** Whether a file that starts with these bytes is one that {@link #read} takes, or refuses by name. */
    public static boolean recognizes(byte[] start) {
        return Format.of(start).isPresent();
    }

    /** Empty if the file is of another kind. */
    public static Optional<Booster> read(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            if (!recognizes(input.readNBytes(START_BYTES))) {
                return Optional.empty();
            }
        }
        if (Files.size(file) > MAX_BYTES) {
            throw new IllegalArgumentException("a file of XGBoost's or LightGBM's may have at most 2 GiB");
        }
        return read(Files.readAllBytes(file));
    }

    /** Empty if the contents are those of another kind of file. */
    public static Optional<Booster> read(byte[] contents) {
        return Format.of(contents).map(format -> switch (format) {
            case UBJSON -> XgboostFile.read(new Document(UbjsonDecoder.parse(contents)));
            case JSON -> readJson(new Document(JsonDecoder.parse(contents, true)));
            case LIGHTGBM -> LightGbmFile.read(new String(contents, StandardCharsets.UTF_8));
            case CATBOOST -> throw catBoost();
            case XGBOOST_BINARY ->
                throw new IllegalArgumentException(
                        "it is in XGBoost's old binary format; save it again, with a name that ends in .json or .ubj");
            case XGBOOST_DUMP -> throw dump("XGBoost");
        });
    }

    private static Booster readJson(Document file) {
        if (file.has("learner")) {
            return XgboostFile.read(file);
        } else if (file.has("features_info") || file.has("oblivious_trees")) {
            throw catBoost();
        } else if (file.has("tree_info")) {
            throw dump("LightGBM");
        }
        throw new IllegalArgumentException("it is JSON, but not a model that XGBoost's save_model has written");
    }

    private static IllegalArgumentException catBoost() {
        return new IllegalArgumentException(
                "it is in CatBoost's own format; export it with save_model(name, format=\"onnx\")");
    }

    private static IllegalArgumentException dump(String library) {
        return new IllegalArgumentException(
                "it is what " + library + "'s dump_model writes for people to read; write the model with save_model");
    }
}
