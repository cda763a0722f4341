package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.differs;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.List;

/**
 * The operators that ONNX Runtime's optimiser fuses from several of ONNX's. Each is lowered as those separate
 * operators.
 */
final class FusedOperators {
    private FusedOperators() {}

    static void addTo(Operators table) {
        table.addMicrosoft("Gelu", 1, 1, 1, _ -> gelu(false));
        table.addMicrosoft("BiasGelu", 2, 2, 1, _ -> gelu(false));
        table.addMicrosoft("FastGelu", 1, 2, 1, _ -> gelu(true));
        table.addMicrosoft("QuickGelu", 1, 1, 1, node -> ElementwiseOperators.swish(node.number("alpha", 1.702f)));
        table.addMicrosoft("SkipLayerNormalization", 3, 5, 4, node -> skip(node, true));
        table.addMicrosoft("SkipSimplifiedLayerNormalization", 3, 4, 4, node -> skip(node, false));
        table.addMicrosoft("EmbedLayerNormalization", 7, 9, 3, FusedOperators::embed);
        table.addMicrosoft("FusedMatMul", 2, 2, 1, FusedOperators::matMul);
    }

    private static Term biased(Inputs in, int position) {
        return in.has(position) ? add(in.get(0), in.get(position)) : in.get(0);
    }

    private static Lowering gelu(boolean byTanh) {
        return Lowering.of(in -> Activations.gelu(biased(in, 1), byTanh));
    }

    private static Lowering skip(Node node, boolean centres) {
        double epsilon = node.number("epsilon", 1e-12f);
        return in -> {
            Term sum = add(biased(in, centres ? 4 : 3), in.get(1));
            var normal = Normalizations.Normal.of(sum, Shapes.axis(-1, sum.rank()), epsilon, centres);
            return List.of(
                    normal.scaled(in.get(2), centres ? in.orNull(3) : null, sum.type),
                    cast(normal.mean(), DataType.F32),
                    normal.inverseDeviation(DataType.F32),
                    sum);
        };
    }

    /** The second output counts the tokens of each sequence that its mask shows. */
    private static Lowering embed(Node node) {
        double epsilon = node.number("epsilon", 1e-12f);
        node.ignore("mask_index_type");
        return in -> {
            Term words = in.get(0);
            if (words.rank() != 2) {
                throw new IllegalArgumentException("it needs a matrix of tokens, not " + words);
            }
            Term sum = rows(in.get(2), words);
            if (in.has(1) && in.has(4)) {
                sum = add(sum, rows(in.get(4), in.get(1)));
            }
            sum = add(sum, rows(in.get(3), in.has(8) ? in.get(8) : Moves.range(words.columns())));
            Term shown = in.has(7) ? differs(in.get(7), like(in.get(7), 0)) : like(words, 0);
            Term counts = Reductions.sum(Moves.expand(cast(shown, DataType.INT32), words.shape), 1);
            return List.of(
                    Normalizations.Normal.of(sum, sum.rank() - 1, epsilon, true)
                            .scaled(in.get(5), in.orNull(6), sum.type),
                    Moves.reshape(counts, words.shape[0]),
                    sum);
        };
    }

    private static Term rows(Term table, Term indices) {
        return Moves.gather(table, Shapes.axis(0, table.rank()), indices);
    }

    private static Lowering matMul(Node node) {
        double alpha = node.number("alpha", 1);
        boolean turnsA = node.flag("transA", false);
        boolean turnsB = node.flag("transB", false);
        boolean movesA = node.flag("transBatchA", false);
        boolean movesB = node.flag("transBatchB", false);
        return ProductOperators.product(turnsB, (in, b) -> {
            Term right = b.rank() == 2 ? b : arranged(b, movesB, turnsB);
            Term product = ProductOperators.matMul(arranged(in.get(0), movesA, turnsA), right);
            return alpha == 1 ? product : mul(product, like(product, alpha));
        });
    }

    /**
     * FusedMatMul's transpositions: {@code moves} puts the first axis behind the batch axes, and {@code turns} swaps
     * the last two.
     */
    private static Term arranged(Term x, boolean moves, boolean turns) {
        if (x.rank() < 2) {
            return x;
        }
        Term moved = moves ? Moves.moveAxis(x, 0, x.rank() - 2) : x;
        return turns ? Moves.moveAxis(moved, x.rank() - 1, x.rank() - 2) : moved;
    }
}
