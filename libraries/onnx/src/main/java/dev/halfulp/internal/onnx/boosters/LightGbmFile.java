package dev.halfulp.internal.onnx.boosters;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.ForestBuilder;
import dev.halfulp.internal.onnx.graph.ModelTraits;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Reads the text that LightGBM's {@code save_model} writes: a header, the trees, the parameters, and the categories of pandas. */
final class LightGbmFile {
    private static final List<String> VERSIONS = List.of("v2", "v3", "v4");
    private static final String CATEGORIES = "pandas_categorical:";
    private static final String CATEGORICAL = "[categorical_feature:";

    private final Iterator<String> lines;
    private final List<Document> trees = new ArrayList<>();
    private final Document header;
    private String categorical = "";
    private Document categories = new Document(List.of());

    private LightGbmFile(String text) {
        lines = text.lines().iterator();
        var fields = new HashMap<String, Object>();
        header = new Document("its header", fields);
        for (String line = next(); !line.equals("end of trees"); line = next()) {
            if (line.startsWith("Tree=")) {
                if (!line.equals("Tree=" + trees.size())) {
                    throw header.fault(
                            "is not followed by trees that count from 0: Tree=" + trees.size() + " is absent");
                }
                fields = new HashMap<>();
                trees.add(new Document(line, fields));
            } else if (!line.isEmpty()) {
                String[] parts = line.split("=", 2);
                if (fields.put(parts[0], parts.length == 1 ? "" : parts[1]) != null) {
                    throw (trees.isEmpty() ? header : trees.getLast()).fault("has a field twice");
                }
            }
        }
        readEnd();
    }

    static Booster read(String text) {
        if (!text.contains("end of parameters")) {
            throw new IllegalArgumentException("it is cut short");
        }
        return new LightGbmFile(text).read();
    }

    private String next() {
        if (!lines.hasNext()) {
            throw new IllegalArgumentException("it is cut short");
        }
        return lines.next().stripTrailing();
    }

    /**
     * Reads the parameters and the last line, which lists the categories of pandas. Without it, numeric categories
     * would be taken for their codes.
     */
    private void readEnd() {
        for (String line = next(); !line.equals("end of parameters"); line = next()) {
            if (line.startsWith(CATEGORICAL)) {
                categorical =
                        line.substring(CATEGORICAL.length()).replace("]", "").strip();
            }
        }
        while (lines.hasNext()) {
            String line = next();
            if (line.startsWith(CATEGORIES)) {
                Object lists =
                        JsonDecoder.parse(line.substring(CATEGORIES.length()).getBytes(StandardCharsets.UTF_8), false);
                categories = new Document("pandas_categorical", lists == null ? List.of() : lists);
            } else if (line.equals("parser:")) {
                throw new IllegalArgumentException("the model uses what is not supported: a parser of LightGBM's");
            } else if (!line.isEmpty()) {
                throw new IllegalArgumentException("it is cut short, or has something else after its parameters");
            }
        }
    }

    private Booster read() {
        String version = header.get("version").text();
        if (!VERSIONS.contains(version)) {
            throw new IllegalArgumentException("the model uses what is not supported: LightGBM's format " + version);
        }
        int outputs = header.get("num_class").integer(1, BoosterGraph.MOST_OUTPUTS);
        header.get("num_tree_per_iteration").integer(outputs, outputs);
        header.find("tree_sizes").ifPresent(sizes -> sizes.numbers(trees.size()));
        if (trees.size() % outputs != 0) {
            throw header.fault("has " + outputs + " classes for " + trees.size() + " trees");
        }
        Features features = features();
        var forest = new ForestBuilder(1, outputs, Forest.Aggregate.SUM);
        for (int tree = 0; tree < trees.size(); tree++) {
            new LightGbmTree(trees.get(tree), features, forest).add(tree % outputs);
        }
        return link(new BoosterGraph(features, forest.build()), outputs);
    }

    /** LightGBM makes up names for the columns of an array. */
    private Features features() {
        int count = header.get("max_feature_idx").integer(0, Features.MOST - 1) + 1;
        List<String> names = words("feature_names", count);
        Map<Integer, CategoryCodes> coded = PandasColumns.find(categories, categorical, words("feature_infos", count));
        boolean unnamed = coded.isEmpty()
                && IntStream.range(0, count).allMatch(k -> names.get(k).equals("Column_" + k));
        return new Features(ModelTraits.Format.LIGHTGBM, count, unnamed ? List.of() : names, coded, Double.NaN);
    }

    private List<String> words(String field, int count) {
        List<String> words = List.of(header.get(field).text().split(" ", -1));
        if (words.size() != count) {
            throw header.get(field).fault("has " + words.size() + " entries, not " + count);
        }
        return words;
    }

    /** A random forest takes the mean of its rounds before the link. Its margin is their sum all the same. */
    private Booster link(BoosterGraph graph, int outputs) {
        List<String> objective = List.of(
                header.find("objective").map(Document::text).orElse("custom").split(" ", -1));
        int rounds = Math.max(trees.size() / outputs, 1);
        UnaryOperator<String> mean =
                sums -> header.has("average_output") ? graph.apply("Div", sums, graph.numbers(rounds)) : sums;
        String name = objective.getFirst();
        if (name.startsWith("multiclass") ? outputs == 1 : outputs > 1 && !name.equals("custom")) {
            throw header.fault("has " + outputs + " classes for the objective " + name);
        }
        return switch (name) {
            case "binary", "multiclassova" -> {
                String slope = graph.numbers(slope(objective));
                yield graph.classifier(
                        sums -> graph.apply("Sigmoid", graph.apply("Mul", mean.apply(sums), slope)), Optional.empty());
            }
            case "multiclass" -> graph.classifier(sums -> graph.apply("Softmax", mean.apply(sums)), Optional.empty());
            case "poisson", "gamma", "tweedie" -> graph.regressor(graph.apply("Exp", mean.apply(graph.margins)));
            case "cross_entropy", "xentropy" -> graph.regressor(graph.apply("Sigmoid", mean.apply(graph.margins)));
            case "cross_entropy_lambda", "xentlambda" ->
                graph.regressor(graph.apply("Softplus", mean.apply(graph.margins)));
            case "regression",
                    "regression_l1",
                    "huber",
                    "fair",
                    "quantile",
                    "mape",
                    "lambdarank",
                    "rank_xendcg",
                    "custom" -> {
                String value = mean.apply(graph.margins);
                yield graph.regressor(
                        objective.contains("sqrt") ? graph.apply("Mul", value, graph.apply("Abs", value)) : value);
            }
            default ->
                throw new IllegalArgumentException(
                        "the model uses what is not supported: LightGBM's objective " + name);
        };
    }

    private double slope(List<String> objective) {
        String prefix = "sigmoid:";
        return objective.stream()
                .filter(word -> word.startsWith(prefix))
                .map(word -> new Document("its objective's sigmoid", word.substring(prefix.length())).number())
                .filter(slope -> slope > 0)
                .findFirst()
                .orElseThrow(() -> header.fault("has an objective without a positive sigmoid"));
    }
}
