package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;

import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** The support vector machines of {@code ai.onnx.ml}. One that has no support vectors is a linear model. */
final class SvmOperators {
    private SvmOperators() {}

    static void addTo(Operators table) {
        table.addMl("SVMRegressor", 1, 1, SvmOperators::regressor);
        table.addMl("SVMClassifier", 1, 2, SvmOperators::classifier);
    }

    private static UnaryOperator<Term> linear(Node node, int outputs) {
        node.ignore("kernel_type", "kernel_params", "support_vectors", "prob_a", "prob_b");
        return PredictorOperators.linear(node, "rho", outputs);
    }

    private static Lowering regressor(Node node) {
        long count = node.integer("n_supports", 0);
        boolean isOneClass = node.flag("one_class", false);
        UnaryOperator<Term> transform = PredictorOperators.postTransform(node);
        UnaryOperator<Term> scorer = count > 0 ? regression(node, count) : linear(node, 1);
        return Lowering.of(in -> {
            Term scores = scorer.apply(in.get(0));
            return transform.apply(
                    isOneClass
                            ? Arithmetic.where(
                                    Arithmetic.less(like(scores, 0), scores), like(scores, 1), like(scores, -1))
                            : scores);
        });
    }

    private static UnaryOperator<Term> regression(Node node, long count) {
        var vectors = new SupportVectors(node, count, 1);
        UnaryOperator<Term> preparation = vectors.preparation();
        UnaryOperator<Term> sums = vectors.sums(0, (int) count);
        Term rho = PredictorOperators.offsets(node.find("rho"), 1, DataType.F64);
        return x -> Arithmetic.cast(add(sums.apply(preparation.apply(x)), rho), DataType.F32);
    }

    private static Lowering classifier(Node node) {
        HostTensor labels = node.tensor("classlabels_ints", "classlabels_strings");
        UnaryOperator<Term> transform = PredictorOperators.postTransform(node);
        long[] sizes = node.find("vectors_per_class").map(HostTensor::longs).orElse(new long[0]);
        if (LongStream.of(sizes).allMatch(size -> size == 0)) {
            return PredictorOperators.classifier(labels, transform, linear(node, labels.length()));
        } else if (sizes.length < 2
                || sizes.length != labels.length()
                || LongStream.of(sizes).anyMatch(size -> size < 0 || size > Shapes.MAX_ELEMENTS)) {
            throw new IllegalArgumentException(
                    "it has " + labels.length() + " labels for the counts of vectors " + Arrays.toString(sizes));
        }
        var pairs = new ClassPairs(sizes.length);
        UnaryOperator<Term> scorer = decisions(node, sizes, pairs);
        UnaryOperator<Term> results = results(node, pairs);
        Term choices = Term.weights(labels.reshape(labels.length()));
        return in -> {
            Term scores = scorer.apply(in.get(0));
            Term winners = Term.ofLinesOnHost(DataType.INT32, 1, pairs::winners, scores);
            return List.of(
                    Moves.take(choices, 0, Moves.reshape(winners, scores.rows())),
                    transform.apply(results.apply(scores)));
        };
    }

    /** The vectors of a class have a coefficient for each other class. A pair's score is the sum of its two classes' shares. */
    private static UnaryOperator<Term> decisions(Node node, long[] sizes, ClassPairs pairs) {
        int others = sizes.length - 1;
        var vectors = new SupportVectors(node, LongStream.of(sizes).sum(), others);
        UnaryOperator<Term> preparation = vectors.preparation();
        Term rho = perPair(node, "rho", pairs, DataType.F64);
        var shares = new ArrayList<UnaryOperator<Term>>();
        var ofFirst = new int[pairs.count()];
        var ofSecond = new int[pairs.count()];
        for (int i = 0, first = 0, pair = 0; i < sizes.length; first += (int) sizes[i++]) {
            shares.add(vectors.sums(first, (int) sizes[i]));
            for (int j = i + 1; j < sizes.length; j++, pair++) {
                ofFirst[pair] = i * others + j - 1;
                ofSecond[pair] = j * others + i;
            }
        }
        Term firsts = Term.weights(HostTensor.vector(DataType.INT32, ofFirst));
        Term seconds = Term.weights(HostTensor.vector(DataType.INT32, ofSecond));
        return input -> {
            Term x = preparation.apply(input);
            Term all = Moves.concat(shares.stream().map(share -> share.apply(x)).toList(), 1);
            return Arithmetic.cast(
                    add(add(Moves.take(all, 1, firsts), Moves.take(all, 1, seconds)), rho), DataType.F32);
        };
    }

    /** Makes probabilities of the pairs' scores if the model has Platt's calibration. */
    private static UnaryOperator<Term> results(Node node, ClassPairs pairs) {
        if (node.find("prob_a", "prob_b").filter(values -> values.length() > 0).isEmpty()) {
            return scores -> pairs.classes() == 2 ? PredictorOperators.bothClasses(scores, false) : scores;
        }
        Term slopes = perPair(node, "prob_a", pairs, DataType.F32);
        Term intercepts = perPair(node, "prob_b", pairs, DataType.F32);
        return scores -> Term.ofLinesOnHost(
                DataType.F32,
                pairs.classes(),
                pairs::couple,
                Arithmetic.call(MathFunction.SIGMOID, Arithmetic.neg(add(Arithmetic.mul(scores, slopes), intercepts))));
    }

    private static Term perPair(Node node, String attribute, ClassPairs pairs, DataType type) {
        HostTensor values = node.tensor(attribute);
        if (2L * values.length() != (long) pairs.classes() * (pairs.classes() - 1)) {
            throw new IllegalArgumentException(
                    "its " + attribute + " must have a value for each two of " + pairs.classes() + " classes");
        }
        return Term.weights(values.cast(type).reshape(values.length()));
    }
}
