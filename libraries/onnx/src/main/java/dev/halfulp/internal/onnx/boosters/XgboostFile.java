package dev.halfulp.internal.onnx.boosters;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.ForestBuilder;
import dev.halfulp.internal.onnx.graph.ModelTraits;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads what XGBoost's {@code save_model} writes, in JSON or UBJSON. */
final class XgboostFile {
    private static final int NEWEST_MAJOR_VERSION = 3;
    private static final int[] SAVES_CATEGORIES = {3, 1, 0};

    private final Document learner;
    private final Document model;
    private final Optional<Document> dropWeights;
    private final int outputs;

    /** What XGBoost's scikit-learn estimators add to the file. */
    private final Optional<Document> estimator;

    private XgboostFile(Document learner) {
        this.learner = learner;
        Document booster = learner.get("gradient_booster");
        String kind = booster.get("name").text();
        if (!kind.equals("gbtree") && !kind.equals("dart")) {
            throw new IllegalArgumentException("the model uses what is not supported: XGBoost's booster " + kind);
        }
        model = (kind.equals("dart") ? booster.get("gbtree") : booster).get("model");
        dropWeights = kind.equals("dart") ? Optional.of(booster.get("weight_drop")) : model.find("weight_drop");
        Document sizes = learner.get("learner_model_param");
        int classes = sizes.get("num_class").integer(0, BoosterGraph.MOST_OUTPUTS);
        outputs = sizes.find("num_target")
                .map(targets -> Math.max(targets.integer(1, classes > 1 ? 1 : BoosterGraph.MOST_OUTPUTS), classes))
                .orElse(Math.max(classes, 1));
        estimator = attribute("scikit_learn")
                .map(text -> new Document(
                        text.path(), JsonDecoder.parse(text.text().getBytes(StandardCharsets.UTF_8), false)));
    }

    static Booster read(Document file) {
        int[] version = file.get("version").integers(3, 0, Integer.MAX_VALUE);
        if (version[0] > NEWEST_MAJOR_VERSION) {
            throw new IllegalArgumentException(
                    "the model uses what is not supported: the format of XGBoost " + version[0]);
        }
        return new XgboostFile(file.get("learner")).read(version);
    }

    private Optional<Document> attribute(String name) {
        return learner.find("attributes").flatMap(attributes -> attributes.find(name));
    }

    private Booster read(int[] version) {
        var objective = XgboostObjective.of(learner.get("objective").get("name").text());
        Features features = features();
        Forest forest = forest(features, objective.baseMargins(baseScores()));
        if (forest.hasSets && features.areNamed() && Arrays.compare(version, SAVES_CATEGORIES) < 0) {
            throw new IllegalArgumentException(
                    "XGBoost before 3.1 did not save the categories of a table's columns; train the"
                            + " model with a later version, or set its feature_names to None and give it a matrix with their codes");
        }
        var graph = new BoosterGraph(features, forest);
        return objective.finish(graph, outputs, classNames(), version);
    }

    /** The base score of each output. Older files have a single one for all outputs. */
    private double[] baseScores() {
        Document given = learner.get("learner_model_param").get("base_score");
        double[] scores = given.numbers().length == 1 ? given.numbers() : given.numbers(outputs);
        return IntStream.range(0, outputs)
                .mapToDouble(k -> (float) scores[k % scores.length])
                .toArray();
    }

    private Features features() {
        int count = learner.get("learner_model_param").get("num_feature").integer(1, Features.MOST);
        List<String> names = learner.find("feature_names").map(Document::texts).orElse(List.of());
        var categories = new HashMap<Integer, CategoryCodes>();
        List<Document> encodings =
                model.find("cats").map(cats -> cats.get("enc").elements()).orElse(List.of());
        if (!encodings.isEmpty() && encodings.size() != count) {
            throw model.get("cats").fault("is not for " + count + " features");
        }
        for (int feature = 0; feature < encodings.size(); feature++) {
            List<?> values = categories(encodings.get(feature));
            if (!values.isEmpty()) {
                categories.put(feature, new CategoryCodes(encodings.get(feature), values, true));
            }
        }
        if (names.isEmpty() && !categories.isEmpty()) {
            names = IntStream.range(0, count).mapToObj(feature -> "f" + feature).toList();
        }
        // Only the scikit-learn estimators of XGBoost 1 saved the value that stands for a missing one.
        double missing = estimator
                .flatMap(saved -> saved.find("missing"))
                .map(Document::number)
                .orElse(Double.NaN);
        return new Features(ModelTraits.Format.XGBOOST, count, names, Map.copyOf(categories), missing);
    }

    /** Strings lie end to end as bytes, with the offset of each and of the end. */
    private static List<?> categories(Document encoding) {
        if (!encoding.has("offsets")) {
            return Arrays.stream(encoding.get("values").numbers()).boxed().toList();
        }
        int[] values = encoding.get("values").integers(Byte.MIN_VALUE, 255);
        int[] offsets = encoding.get("offsets").integers(0, values.length);
        var bytes = new byte[values.length];
        for (int k = 0; k < bytes.length; k++) {
            bytes[k] = (byte) values[k];
        }
        var names = new ArrayList<String>();
        for (int k = 1; k < offsets.length; k++) {
            if (offsets[k] < offsets[k - 1] || offsets[offsets.length - 1] != bytes.length) {
                throw encoding.fault("has offsets that do not fit its bytes");
            }
            names.add(new String(bytes, offsets[k - 1], offsets[k] - offsets[k - 1], StandardCharsets.UTF_8));
        }
        return names;
    }

    /** The class labels, which only the estimators before XGBoost 1.6 saved. */
    private Optional<HostTensor> classNames() {
        return estimator
                .flatMap(saved -> saved.find("classes_"))
                .map(names -> names.value() instanceof double[] numbers
                        ? Arrays.stream(numbers).allMatch(number -> number % 1 == 0)
                                ? HostTensor.ofDoubles(DataType.INT64, new long[] {numbers.length}, numbers)
                                : HostTensor.vector(
                                        DataType.STRING,
                                        Arrays.stream(numbers)
                                                .mapToObj(Double::toString)
                                                .toArray(String[]::new))
                        : HostTensor.vector(DataType.STRING, names.texts().toArray(String[]::new)));
    }

    /** XGBoost's sums start from the base, which is a tree of one leaf here. */
    private Forest forest(Features features, double[] base) {
        List<Document> trees = model.get("trees").elements();
        model.get("gbtree_model_param").get("num_trees").integer(trees.size(), trees.size());
        int[] targets = model.get("tree_info").integers(trees.size(), 0, outputs - 1);
        Optional<double[]> scales = dropWeights.map(weights -> weights.numbers(trees.size()));
        var forest = new ForestBuilder(1, outputs, Forest.Aggregate.SUM_IN_F32);
        for (int output = 0; output < outputs; output++) {
            forest.tree(forest.leaf(new int[] {output}, new double[] {base[output]}));
        }
        for (int tree = 0, end = treesInUse(trees.size()); tree < end; tree++) {
            double scale = scales.isPresent() ? scales.get()[tree] : 1;
            new XgboostTree(trees.get(tree), features, forest).add(targets[tree], outputs, scale);
        }
        return forest.build();
    }

    /** The estimators predict with the trees up to the best iteration of early stopping. A plain booster uses all. */
    private int treesInUse(int trees) {
        Optional<Document> best = estimator.flatMap(_ -> attribute("best_iteration"));
        if (best.isEmpty()) {
            return trees;
        } else if (model.has("iteration_indptr")) {
            int[] starts = model.get("iteration_indptr").integers(0, trees);
            return starts[best.get().integer(0, starts.length - 2) + 1];
        }
        // Older files do not say where each round's trees start, and all their rounds have equally many.
        int parallel = model.get("gbtree_model_param")
                .find("num_parallel_tree")
                .or(() -> estimator.flatMap(saved -> saved.find("num_parallel_tree")))
                .map(count -> count.integer(1, Math.max(trees / outputs, 1)))
                .orElse(1);
        return (best.get().integer(0, trees / (parallel * outputs) - 1) + 1) * parallel * outputs;
    }
}
