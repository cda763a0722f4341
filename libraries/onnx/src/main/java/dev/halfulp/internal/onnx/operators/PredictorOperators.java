package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The linear models and tree ensembles of {@code ai.onnx.ml}. */
final class PredictorOperators {
    private PredictorOperators() {}

    static void addTo(Operators table) {
        table.addMl("LinearRegressor", 1, 1, node -> {
            UnaryOperator<Term> scores = linear(node, "intercepts", node.integer("targets", 1));
            UnaryOperator<Term> transform = postTransform(node);
            return Lowering.of(in -> transform.apply(scores.apply(in.get(0))));
        });
        table.addMl("LinearClassifier", 1, 2, PredictorOperators::linearClassifier);
        table.addMl("TreeEnsembleRegressor", 1, 1, PredictorOperators::treeRegressor);
        table.addMl("TreeEnsembleClassifier", 1, 2, PredictorOperators::treeClassifier);
        table.addMl("TreeEnsemble", 1, 1, PredictorOperators::treeEnsemble);
    }

    static UnaryOperator<Term> postTransform(Node node) {
        return transform(node.choice("post_transform", "NONE", "SOFTMAX", "LOGISTIC"));
    }

    private static UnaryOperator<Term> transform(String name) {
        return switch (name) {
            case "SOFTMAX" -> x -> Activations.softmax(x, x.rank() - 1);
            case "LOGISTIC" -> x -> Arithmetic.call(MathFunction.SIGMOID, x);
            default -> x -> x;
        };
    }

    /** The linear function of a node. {@code attribute} is the name of the attribute that holds the intercepts. */
    static UnaryOperator<Term> linear(Node node, String attribute, long outputs) {
        HostTensor coefficients = node.tensor("coefficients").cast(DataType.F32);
        if (outputs < 1 || coefficients.length() % outputs != 0) {
            throw new IllegalArgumentException(
                    coefficients.length() + " coefficients do not make " + outputs + " rows");
        }
        Layout columns = Layout.dense(0, new long[] {outputs, coefficients.length() / outputs})
                .permute(new int[] {1, 0});
        Term weights = Term.weights(coefficients.take(columns.positions(), columns.shape));
        Term intercepts = offsets(node.find(attribute), outputs, DataType.F32);
        return x -> add(Products.multiply(cast(FeatureOperators.rows(x), DataType.F32), weights), intercepts);
    }

    /** What is added to each output. */
    static Term offsets(Optional<HostTensor> given, long outputs, DataType type) {
        HostTensor values = given.filter(tensor -> tensor.length() > 0).orElse(HostTensor.blank(type));
        if (values.length() != 1 && values.length() != outputs) {
            throw new IllegalArgumentException(
                    "it has " + values.length() + " base values for " + outputs + " outputs");
        }
        return Term.weights(values.cast(type).reshape(values.length()));
    }

    private static Lowering linearClassifier(Node node) {
        node.ignore("multi_class");
        HostTensor labels = node.tensor("classlabels_ints", "classlabels_strings");
        boolean oneScore = labels.length() == 2
                && node.find("intercepts")
                        .filter(values -> values.length() == 1)
                        .isPresent();
        UnaryOperator<Term> scores = linear(node, "intercepts", oneScore ? 1 : labels.length());
        return classifier(
                labels, postTransform(node), x -> oneScore ? bothClasses(scores.apply(x), false) : scores.apply(x));
    }

    /** Makes two columns of the second class's probability or margin. */
    static Term bothClasses(Term score, boolean isProbability) {
        Term signs = Term.known(HostTensor.vector(DataType.F32, new float[] {-1, 1}));
        Term signed = Arithmetic.mul(score, signs);
        return isProbability ? add(signed, Term.known(HostTensor.vector(DataType.F32, new float[] {1, 0}))) : signed;
    }

    /** The label is that of the first of the highest scores, before their transform. */
    static Lowering classifier(HostTensor labels, UnaryOperator<Term> transform, UnaryOperator<Term> scorer) {
        Term choices = Term.weights(labels.reshape(labels.length()));
        return in -> {
            Term scores = scorer.apply(in.get(0));
            if (scores.columns() > choices.length) {
                throw new IllegalArgumentException("it has " + choices.length + " labels for " + scores);
            }
            Term best = AxisOperators.positionOfExtreme(scores, scores.rank() - 1, true, false);
            return List.of(Moves.take(choices, 0, Moves.reshape(best, scores.rows())), transform.apply(scores));
        };
    }

    private static Lowering treeRegressor(Node node) {
        String aggregate = node.choice("aggregate_function", "SUM", "AVERAGE", "MIN", "MAX");
        Forest forest = ListedTrees.read(node, "target", node.integer("n_targets", 1), aggregate(aggregate), false);
        Term base = offsets(node.find("base_values", "base_values_as_tensor"), forest.outputs, DataType.F64);
        UnaryOperator<Term> transform = postTransform(node);
        return Lowering.of(in -> transform.apply(cast(add(totals(forest, aggregate, in.get(0)), base), DataType.F32)));
    }

    private static Lowering treeClassifier(Node node) {
        HostTensor labels = node.tensor("classlabels_int64s", "classlabels_strings");
        boolean oneScore = labels.length() == 2
                && Arrays.stream(node.tensor("class_ids").longs()).distinct().count() == 1;
        Forest forest = ListedTrees.read(node, "class", labels.length(), Forest.Aggregate.SUM, oneScore);
        Optional<HostTensor> given = node.find("base_values", "base_values_as_tensor")
                .map(values -> oneScore && values.length() == 2 ? values.take(new long[] {1}, new long[0]) : values);
        Term base = offsets(given, forest.outputs, DataType.F64);
        boolean isProbability =
                node.choice("post_transform", "NONE", "SOFTMAX", "LOGISTIC").equals("NONE")
                        && Arrays.stream(forest.weights).allMatch(weight -> weight >= 0);
        return classifier(labels, postTransform(node), x -> {
            Term scores = cast(add(totals(forest, "SUM", x), base), DataType.F32);
            return oneScore ? bothClasses(scores, isProbability) : scores;
        });
    }

    private static Lowering treeEnsemble(Node node) {
        if (node.forest().isPresent()) {
            return Lowering.of(in -> totals(node.forest().get(), "SUM", in.get(0)));
        }
        String aggregate = numbered(node, "aggregate_function", 1, "AVERAGE", "SUM", "MIN", "MAX");
        UnaryOperator<Term> transform = transform(numbered(node, "post_transform", 0, "NONE", "SOFTMAX", "LOGISTIC"));
        Forest forest = IndexedTrees.read(node, aggregate(aggregate));
        return Lowering.of(in -> {
            DataType type = in.get(0).type;
            return cast(transform.apply(cast(totals(forest, aggregate, in.get(0)), type.arithmetic())), type);
        });
    }

    private static String numbered(Node node, String attribute, int otherwise, String... supported) {
        long number = node.integer(attribute, otherwise);
        if (number >= 0 && number < supported.length) {
            return supported[(int) number];
        }
        node.refuse(attribute + " = " + number);
        return supported[otherwise];
    }

    private static Forest.Aggregate aggregate(String name) {
        return name.equals("AVERAGE") ? Forest.Aggregate.SUM : Forest.Aggregate.valueOf(name);
    }

    /** Each row's result for each output, in f64. It is 0 where no leaf has a weight. */
    private static Term totals(Forest forest, String aggregate, Term input) {
        Term x = FeatureOperators.rows(input);
        if (x.rank() != 2 || x.columns() < forest.features) {
            throw new IllegalArgumentException(
                    "its trees need rows of at least " + forest.features + " features, not " + input);
        }
        Term used =
                Moves.slice(cast(x, x.type.isFloat() ? x.type.arithmetic() : DataType.F64), 1, 0, forest.features, 1);
        Term totals = Products.walk(forest, used);
        return switch (aggregate) {
            case "SUM" -> totals;
            case "AVERAGE" -> Arithmetic.div(totals, Arithmetic.like(totals, forest.treeCount()));
            default ->
                Arithmetic.where(
                        Arithmetic.equal(totals, Arithmetic.like(totals, forest.aggregate.identity)),
                        Arithmetic.like(totals, 0),
                        totals);
        };
    }
}
