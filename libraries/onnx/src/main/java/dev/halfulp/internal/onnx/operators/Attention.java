package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.atMost;
import static dev.halfulp.internal.tensor.graph.Arithmetic.call;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.div;
import static dev.halfulp.internal.tensor.graph.Arithmetic.equal;
import static dev.halfulp.internal.tensor.graph.Arithmetic.less;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;

import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;
import java.util.Optional;

/** ONNX's Attention, and the steps that it shares with ONNX Runtime's forms. Heads have the axes batch, head, token and element. */
final class Attention {
    private final long queryHeads;
    private final long keyHeads;
    private final double scale;
    private final double softCap;
    private final boolean isCausal;
    private final int shownStage;
    private final Optional<DataType> softmaxType;

    private Attention(Node node) {
        queryHeads = node.integer("q_num_heads", 0);
        keyHeads = node.integer("kv_num_heads", 0);
        scale = node.number("scale", Float.NaN);
        softCap = node.number("softcap", 0);
        isCausal = node.flag("is_causal", false);
        shownStage = Integer.parseInt(node.choice("qk_matmul_output_mode", "0", "1", "2", "3"));
        softmaxType = node.find("softmax_precision").map(_ -> node.type("softmax_precision"));
        node.choice("left_window_size", "-1");
        node.choice("right_window_size", "-1");
    }

    static void addTo(Operators table) {
        table.add("Attention", 3, 7, 4, node -> new Attention(node)::apply);
    }

    private List<Term> apply(Inputs in) {
        DataType given = in.get(0).type;
        DataType type = given.arithmetic();
        Term queries = heads(cast(in.get(0), type), queryHeads);
        Term keys = withPast(in, 4, heads(in.get(1), keyHeads));
        Term values = withPast(in, 5, heads(in.get(2), keyHeads));

        Term root = like(queries, Math.sqrt(Double.isNaN(scale) ? defaultScale(queries) : scale));
        Term products = products(mul(queries, root), mul(cast(keys, type), root));
        Term cap = like(products, softCap);
        Term capped = softCap > 0 ? mul(call(MathFunction.TANH, div(products, cap)), cap) : products;
        Term bias = bias(in, products);
        Term scores = bias == null ? capped : Moves.expand(add(capped, bias), products.shape);
        Term weights = cast(Activations.softmax(cast(scores, softmaxType.orElse(type)), 3), type);
        Term result = weighted(weights, cast(values, type));
        if (in.has(3) || in.has(6)) {
            // A query that may see no key gets zeros, where the softmax gives NaN.
            Term isBlind = equal(Reductions.max(bias, bias.rank() - 1), like(bias, Double.NEGATIVE_INFINITY));
            weights = where(isBlind, like(weights, 0), weights);
            result = where(isBlind, like(result, 0), result);
        }
        Term shown = List.of(products, capped, scores, weights).get(shownStage);
        result = cast(result, given);
        return List.of(in.get(0).rank() == 3 ? tokens(result) : result, keys, values, cast(shown, given));
    }

    private static Term withPast(Inputs in, int position, Term present) {
        return in.has(position) ? Moves.concat(List.of(heads(in.get(position), 0), present), 2) : present;
    }

    /** The mask and the causal limit as numbers to add to the scores, or null if there are neither. */
    private Term bias(Inputs in, Term scores) {
        Term zero = like(scores, 0);
        Term hidden = like(scores, Double.NEGATIVE_INFINITY);
        Term bias = null;
        if (in.has(3)) {
            Term mask = in.get(3).rank() == 0 ? Moves.expand(in.get(3), scores.columns()) : in.get(3);
            var after = new long[mask.rank()];
            after[mask.rank() - 1] = Math.max(scores.columns() - mask.columns(), 0);
            Term numbers = mask.type == DataType.BOOL ? where(mask, zero, hidden) : cast(mask, scores.type);
            bias = IndexingOperators.surround(numbers, new long[after.length], after, hidden);
        }
        if (isCausal) {
            bias = where(isNotLater(scores, in.has(4) ? in.get(4).shape[2] : 0), bias == null ? zero : bias, hidden);
        }
        if (in.has(6)) {
            bias = where(isBefore(scores, in.get(6)), bias == null ? zero : bias, hidden);
        }
        return bias;
    }

    /**
     * The causal mask: for each score, whether its key comes no later than its query. {@code past} keys precede the
     * first query.
     */
    static Term isNotLater(Term scores, long past) {
        Term queries = Moves.positions(scores.shape, 2);
        return atMost(Moves.positions(scores.shape, 3), add(queries, like(queries, (double) past)));
    }

    /** For each score, whether its key comes before a position that each sequence of the batch has. */
    static Term isBefore(Term scores, Term ends) {
        return less(cast(Moves.positions(scores.shape, 3), ends.type), Moves.reshape(ends, scores.shape[0], 1, 1, 1));
    }

    static double defaultScale(Term queries) {
        return 1 / Math.sqrt(queries.columns());
    }

    /** Cuts each token of a batch of sequences into heads, unless it has them already. */
    static Term heads(Term x, long count) {
        if (x.rank() == 4) {
            return x;
        } else if (x.rank() != 3 || count <= 0 || x.columns() % count != 0) {
            throw new IllegalArgumentException(x + " cannot be cut into " + count + " heads");
        }
        return Moves.transpose(Moves.reshape(x, x.shape[0], x.shape[1], count, x.columns() / count), 0, 2, 1, 3);
    }

    /** Lays each token's heads side by side. */
    static Term tokens(Term heads) {
        return AxisOperators.mergeFrom(Moves.transpose(heads, 0, 2, 1, 3), 2);
    }

    /** The product of each query with each key. */
    static Term products(Term queries, Term keys) {
        return Products.multiply(queries, Moves.transpose(sharedAmong(queries, keys), 0, 1, 3, 2));
    }

    static Term weighted(Term weights, Term values) {
        return Products.multiply(weights, sharedAmong(weights, values));
    }

    /** In grouped-query attention, neighbouring heads of queries share one of keys and values. */
    private static Term sharedAmong(Term queries, Term x) {
        if (x.shape[1] == 0 || queries.shape[1] % x.shape[1] != 0) {
            throw new IllegalArgumentException(queries.shape[1] + " heads of queries cannot share " + x.shape[1]);
        }
        return IndexingOperators.repeat(x, 1, 2, queries.shape[1] / x.shape[1]);
    }
}
