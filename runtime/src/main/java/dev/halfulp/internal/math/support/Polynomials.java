package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Polynomial evaluation. */
public final class Polynomials {
    private Polynomials() {}

    /** Horner's rule in the type of x, with the coefficients lowest degree first. */
    public static Node horner(Node x, double[] coefficients) {
        Node sum = x.like(coefficients[coefficients.length - 1]);
        for (int degree = coefficients.length - 2; degree >= 0; degree--) {
            sum = sum.fma(x, x.like(coefficients[degree]));
        }
        return sum;
    }

    /**
     * The same polynomial, of even degree, with half the chain of dependent operations: terms pair up, and the pairs go
     * by Horner's rule in the square of x. The constant term comes last, so that only one rounding is of its size.
     */
    public static Node inPairs(Node x, Node square, double[] coefficients) {
        Node sum = null;
        for (int degree = coefficients.length - 1; degree > 0; degree -= 2) {
            Node pair = x.fma(coefficients[degree], x.like(coefficients[degree - 1]));
            sum = sum == null ? pair : sum.fma(square, pair);
        }
        return x.fma(sum, x.like(coefficients[0]));
    }

    /** A cubic by Estrin's scheme, whose chain of dependent operations is two long once the square is known. */
    public static Node cubic(Node x, Node square, double[] coefficients) {
        return square.fma(
                x.fma(coefficients[3], x.like(coefficients[2])), x.fma(coefficients[1], x.like(coefficients[0])));
    }

    /** Horner's rule in the square of x, for the even and the odd terms apart: two chains, each half as long. */
    public static Node evenAndOdd(Node x, double[] coefficients) {
        Node square = x.mul(x);
        IntFunction<Node> half = parity -> horner(
                square,
                IntStream.range(0, coefficients.length)
                        .filter(degree -> degree % 2 == parity)
                        .mapToDouble(degree -> coefficients[degree])
                        .toArray());
        return x.fma(half.apply(1), half.apply(0));
    }
}
