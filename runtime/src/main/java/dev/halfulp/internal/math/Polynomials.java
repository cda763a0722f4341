package dev.halfulp.internal.math;

import dev.halfulp.internal.ir.Node;

/** Polynomial evaluation. */
final class Polynomials {
    private Polynomials() {}

    /** Horner's rule in the type of x, with the coefficients lowest degree first. */
    static Node horner(Node x, double[] coefficients) {
        Node sum = x.like(coefficients[coefficients.length - 1]);
        for (int degree = coefficients.length - 2; degree >= 0; degree--) {
            sum = sum.fma(x, x.like(coefficients[degree]));
        }
        return sum;
    }
}
