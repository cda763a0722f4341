package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.differs;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** ONNX Runtime's Attention and MultiHeadAttention. They scale the scores, where ONNX's Attention scales queries and keys. */
final class FusedAttention {
    private final long headCount;
    private final double scale;
    private final double maskValue;
    private final boolean isCausal;
    private final Optional<long[]> widths;

    /** {@code cacheInputs} are the positions of the inputs for a cache of keys and values, which is refused. */
    FusedAttention(Node node, int... cacheInputs) {
        headCount = node.integer("num_heads");
        scale = node.number("scale", 0);
        maskValue = node.number("mask_filter_value", -10_000);
        isCausal = node.flag("unidirectional", false);
        widths = node.find("qkv_hidden_sizes").map(HostTensor::longs);
        node.choice("do_rotary", "0");
        node.ignore("rotary_embedding_dim", "past_present_share_buffer");
        if (Arrays.stream(cacheInputs)
                .anyMatch(k -> k < node.inputs.size() && !node.inputs.get(k).isEmpty())) {
            node.refuse("a cache");
        }
    }

    static void addTo(Operators table) {
        table.addMicrosoft("Attention", 2, 7, 1, node -> {
            var attention = new FusedAttention(node, 4, 6);
            return ProductOperators.product(false, (in, weights) -> {
                Term projected = ProductOperators.matMul(in.get(0), weights);
                return attention.ofProjections(
                        in.has(2) ? add(projected, in.get(2)) : projected, in.orNull(3), in.orNull(5));
            });
        });
        table.addMicrosoft(
                "MultiHeadAttention", 1, 10, 1, node -> Lowering.of(new FusedAttention(node, 6, 7, 8, 9)::multiHead));
    }

    /**
     * Attention on a tensor that has each token's query, key and value side by side. The mask and the bias may be null.
     */
    Term ofProjections(Term projected, Term mask, Term bias) {
        long third = projected.columns() / 3;
        long[] sizes = widths.orElse(new long[] {third, third, third});
        if (projected.rank() != 3
                || sizes.length != 3
                || Arrays.stream(sizes).anyMatch(size -> size < 0 || size > projected.columns())
                || Arrays.stream(sizes).sum() != projected.columns()) {
            throw new IllegalArgumentException(
                    projected + " does not hold queries, keys and values of " + Arrays.toString(sizes));
        }
        var parts = new ArrayList<Term>();
        long start = 0;
        for (long size : sizes) {
            parts.add(Moves.slice(projected, 2, start, size, 1));
            start += size;
        }
        return attend(parts, mask, bias);
    }

    /**
     * MultiHeadAttention. An input of five axes packs several of query, key and value along its fourth. Keys and values
     * that are already split into heads get no bias.
     */
    private Term multiHead(Inputs in) {
        var parts = new ArrayList<Term>();
        for (int position = 0; parts.size() < 3; position++) {
            Term x = in.get(position);
            if (x.rank() != 5) {
                parts.add(x);
            }
            for (int k = 0; x.rank() == 5 && k < x.shape[3] && parts.size() < 3; k++) {
                parts.add(AxisOperators.mergeFrom(Moves.slice(x, 3, k, 1, 1), 2));
            }
        }
        long start = 0;
        for (int k = 0; in.has(3) && k < 3 && parts.get(k).rank() == 3; k++) {
            long width = parts.get(k).columns();
            if (in.get(3).rank() != 1 || start + width > in.get(3).length) {
                throw new IllegalArgumentException("the bias " + in.get(3) + " does not fit " + parts);
            }
            parts.set(k, add(parts.get(k), Moves.slice(in.get(3), 0, start, width, 1)));
            start += width;
        }
        return attend(parts, in.orNull(4), in.orNull(5));
    }

    private Term attend(List<Term> parts, Term mask, Term bias) {
        DataType type = parts.getFirst().type;
        List<Term> heads = parts.stream()
                .map(part -> Attention.heads(cast(part, type.arithmetic()), headCount))
                .toList();
        Term products = Attention.products(heads.get(0), heads.get(1));
        Term scores = mul(products, like(products, scale == 0 ? Attention.defaultScale(heads.get(0)) : scale));
        if (bias != null) {
            scores = add(scores, cast(bias, scores.type));
        }
        if (mask != null) {
            scores = add(scores, where(isSeen(mask, products), like(scores, 0), like(scores, maskValue)));
        }
        if (isCausal) {
            scores = where(Attention.isNotLater(products, 0), scores, like(scores, Double.NEGATIVE_INFINITY));
        }
        Term weights = Activations.softmax(Moves.expand(scores, products.shape), 3);
        return Attention.tokens(cast(Attention.weighted(weights, heads.get(2)), type));
    }

    /** A mask has a flag for each key or for each score; or the end of each sequence, and then perhaps the start of each. */
    private static Term isSeen(Term mask, Term scores) {
        long batch = scores.shape[0];
        if (mask.rank() == 2 || mask.rank() == 3) {
            long[] shape = {mask.shape[0], 1, mask.rank() == 3 ? mask.shape[1] : 1, mask.columns()};
            return differs(Moves.reshape(mask, shape), like(mask, 0));
        } else if (mask.rank() != 1 || (mask.length != batch && mask.length != 2 * batch)) {
            throw new IllegalArgumentException("the mask " + mask + " does not fit the scores " + scores);
        }
        Term isBeforeEnd = Attention.isBefore(scores, Moves.slice(mask, 0, 0, batch, 1));
        return mask.length == batch
                ? isBeforeEnd
                : Arithmetic.less(Attention.isBefore(scores, Moves.slice(mask, 0, batch, batch, 1)), isBeforeEnd);
    }
}
