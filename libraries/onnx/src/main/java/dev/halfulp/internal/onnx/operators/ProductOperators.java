package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** MatMul and Gemm. It also registers the quantised products. */
final class ProductOperators {
    private ProductOperators() {}

    static void addTo(Operators table) {
        table.add("MatMul", 2, 2, _ -> product(false, (in, b) -> matMul(in.get(0), b)));
        table.add("Gemm", 2, 3, ProductOperators::gemm);
        Quantization.addTo(table);
        ByteProducts.addTo(table);
        MatMulNBits.addTo(table);
    }

    /** An operator whose second input, perhaps transposed, is a right factor. Under fixed16 a constant matrix is kept only as its codes. */
    static Lowering product(boolean turns, BiFunction<Inputs, Term, Term> result) {
        UnaryOperator<Term> factor = b -> turns && b.rank() == 2 ? transposed(b) : b;
        return Lowering.of(in -> result.apply(in, factor.apply(in.get(1))))
                .orWithWeights(weights -> weights.order() != Contraction.Order.FIXED16
                        ? Optional.empty()
                        : weights.replace(
                                        1,
                                        turns,
                                        Term.class,
                                        b -> b.rank() == 2 && b.length > 1 && Products.suitsFixed16(b)
                                                ? weights.code(factor.apply(b), b.type, weights.order())
                                                : null)
                                .map(coded -> Lowering.of(in -> result.apply(in, coded))));
    }

    static Term matMul(Term a, Term b) {
        return ofVectorsOrMatrices(a, b, (left, right) -> cast(Products.multiply(left, right), a.type));
    }

    /** A vector is one row on the left and one column on the right, and that axis is then dropped. */
    static Term ofVectorsOrMatrices(Term a, Term b, BinaryOperator<Term> ofMatrices) {
        Term product = ofMatrices.apply(
                a.rank() == 1 ? Moves.reshape(a, 1, a.length) : a, b.rank() == 1 ? Moves.reshape(b, b.length, 1) : b);
        int rank = product.rank();
        return Moves.reshape(
                product,
                Shapes.splice(product.shape, a.rank() == 1 ? rank - 2 : rank - 1, b.rank() == 1 ? rank : rank - 1));
    }

    private static Term transposed(Term x) {
        return Moves.moveAxis(x, x.rank() - 1, x.rank() - 2);
    }

    private static Lowering gemm(Node node) {
        double alpha = node.number("alpha", 1);
        double beta = node.number("beta", 1);
        boolean turnsA = node.flag("transA", false);
        boolean turnsB = node.flag("transB", false);
        return product(turnsB, (in, b) -> {
            Term a = in.get(0);
            if (a.rank() != 2 || b.rank() != 2) {
                throw new IllegalArgumentException("it needs two matrices, not " + a + " and " + b);
            }
            Term result = scaled(Products.multiply(turnsA ? transposed(a) : a, b), alpha);
            if (in.has(2) && beta != 0) {
                Term addend = scaled(cast(in.get(2), a.type.arithmetic()), beta);
                result = Moves.expand(Arithmetic.add(result, addend), result.shape);
            }
            return cast(result, a.type);
        });
    }

    private static Term scaled(Term x, double factor) {
        if (x.type.isInteger() && factor != Math.rint(factor)) {
            throw new IllegalArgumentException("integers cannot be scaled by " + factor);
        }
        return factor == 1 ? x : mul(x, like(x, factor));
    }
}
