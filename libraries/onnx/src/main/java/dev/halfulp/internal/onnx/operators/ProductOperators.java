package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;

import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;

/** MatMul and Gemm. */
final class ProductOperators {
    private ProductOperators() {}

    static void addTo(Operators table) {
        table.add("MatMul", 2, 2, _ -> Lowering.of(in -> matMul(in.get(0), in.get(1))));
        table.add("Gemm", 2, 3, ProductOperators::gemm);
    }

    /** A vector is one row on the left and one column on the right, and that axis is then dropped. */
    private static Term matMul(Term a, Term b) {
        Term product = cast(
                Products.multiply(
                        a.rank() == 1 ? Moves.reshape(a, 1, a.length) : a,
                        b.rank() == 1 ? Moves.reshape(b, b.length, 1) : b),
                a.type);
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
        return Lowering.of(in -> {
            Term a = in.get(0);
            Term b = in.get(1);
            if (a.rank() != 2 || b.rank() != 2) {
                throw new IllegalArgumentException("it needs two matrices, not " + a + " and " + b);
            }
            Term result = scaled(Products.multiply(turnsA ? transposed(a) : a, turnsB ? transposed(b) : b), alpha);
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
