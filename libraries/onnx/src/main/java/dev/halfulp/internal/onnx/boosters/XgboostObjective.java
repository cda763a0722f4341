package dev.halfulp.internal.onnx.boosters;

import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** XGBoost's objectives, by what they make of a margin. */
enum XgboostObjective {
    IDENTITY(
            "reg:squarederror",
            "reg:linear",
            "reg:squaredlogerror",
            "reg:pseudohubererror",
            "reg:absoluteerror",
            "binary:logitraw",
            "rank:pairwise",
            "rank:ndcg",
            "rank:map"),
    EXPONENTIAL("count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft"),
    SIGMOID("reg:logistic"),
    BINARY("binary:logistic"),
    HINGE("binary:hinge"),
    SOFTMAX("multi:softprob", "multi:softmax"),
    QUANTILES("reg:quantileerror"),
    /** Each margin but the first gives the gap to the expectile before it. */
    EXPECTILES("reg:expectileerror");

    /** How near XGBoost lets a probability come to 0 or 1, and two expectiles to each other. */
    private static final float EPSILON = 1e-6f;

    /** From this version on, XGBoost sorts a row's quantiles so that they do not cross. */
    private static final int[] SORTS_QUANTILES = {3, 4, 0};

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<String> names;

    XgboostObjective(String... names) {
        this.names = List.of(names);
    }

    static XgboostObjective of(String name) {
        return Arrays.stream(values())
                .filter(objective -> objective.names.contains(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the model uses what is not supported: XGBoost's objective " + name));
    }

    /** The file holds the base as a prediction, so it goes through the inverse of the link. */
    double[] baseMargins(double[] scores) {
        var margins = new double[scores.length];
        Arrays.setAll(margins, k -> switch (this) {
            case IDENTITY, HINGE, SOFTMAX, QUANTILES -> scores[k];
            case EXPONENTIAL -> StrictMath.log(scores[k]);
            case SIGMOID, BINARY -> -StrictMath.log(1 / Math.clamp((float) scores[k], EPSILON, 1 - EPSILON) - 1);
            case EXPECTILES -> k == 0 ? scores[k] : inverseSoftplus((float) (scores[k] - scores[k - 1]) - EPSILON);
        });
        if (Arrays.stream(margins).anyMatch(Double::isNaN)) {
            throw new IllegalArgumentException(
                    "it is inconsistent: its base_score is not one that its objective can give");
        }
        return margins;
    }

    private static double inverseSoftplus(double gap) {
        double positive = Math.max(gap, EPSILON);
        return positive + StrictMath.log(-StrictMath.expm1(-positive));
    }

    Booster finish(BoosterGraph graph, int outputs, Optional<HostTensor> classNames, int[] version) {
        String margins = graph.margins;
        return switch (this) {
            case IDENTITY -> graph.regressor(margins);
            case EXPONENTIAL -> graph.regressor(graph.apply("Exp", margins));
            case SIGMOID -> graph.regressor(graph.apply("Sigmoid", margins));
            case BINARY ->
                outputs == 1
                        ? graph.classifier(scores -> graph.apply("Sigmoid", scores), classNames)
                        : graph.decisions(Optional.of(graph.apply("Sigmoid", margins)));
            case HINGE -> graph.decisions(Optional.empty());
            case SOFTMAX -> {
                if (outputs == 1) {
                    throw new IllegalArgumentException("it is inconsistent: its objective needs several classes");
                }
                yield graph.classifier(scores -> graph.apply("Softmax", scores), classNames);
            }
            case QUANTILES ->
                graph.regressor(Arrays.compare(version, SORTS_QUANTILES) >= 0 ? graph.sorted(margins) : margins);
            case EXPECTILES ->
                graph.regressor(graph.accumulated(
                        margins, graph.apply("Add", graph.apply("Softplus", margins), graph.numbers(EPSILON))));
        };
    }
}
