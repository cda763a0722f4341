package dev.halfulp.coefficients;

import static dev.halfulp.coefficients.Precision.WORKING;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Fits a polynomial with the least largest weighted error, by Lawson's iteration: least squares on Chebyshev points,
 * each reweighted by its last error. Coefficients are rounded from the lowest degree up, and the rest are fitted again
 * after each, so that they make up for it.
 */
final class MinimaxFit {
    private final int iterations;
    private final BigDecimal[] points;
    private final BigDecimal[] targets;
    private final double[] weights;

    /** Samples a function inside an interval. The weight says what an error at each point counts for. */
    MinimaxFit(UnaryOperator<BigDecimal> function, DoubleUnaryOperator weight, double low, double high) {
        this(function, weight, low, high, 128, 40);
    }

    /** A quicker fit, for the many polynomials of low degree in a table. */
    static MinimaxFit coarse(UnaryOperator<BigDecimal> function, DoubleUnaryOperator weight, double low, double high) {
        return new MinimaxFit(function, weight, low, high, 24, 8);
    }

    private MinimaxFit(
            UnaryOperator<BigDecimal> function,
            DoubleUnaryOperator weight,
            double low,
            double high,
            int count,
            int iterations) {
        this.iterations = iterations;
        points = new BigDecimal[count];
        targets = new BigDecimal[count];
        weights = new double[count];
        for (int i = 0; i < points.length; i++) {
            double x = (low + high) / 2 + (high - low) / 2 * StrictMath.cos(Math.PI * (i + 0.5) / points.length);
            points[i] = new BigDecimal(x);
            targets[i] = function.apply(points[i]);
            weights[i] = weight.applyAsDouble(x);
        }
    }

    /** The coefficients, lowest degree first. */
    double[] polynomial(int degree, Precision precision) {
        var rounded = new double[degree + 1];
        BigDecimal[] remaining = targets.clone();
        for (int lowest = 0; lowest <= degree; lowest++) {
            rounded[lowest] = precision.round(fit(remaining, lowest, degree)[0]);
            var coefficient = new BigDecimal[] {new BigDecimal(rounded[lowest])};
            for (int i = 0; i < points.length; i++) {
                remaining[i] = remaining[i].subtract(evaluate(coefficient, lowest, points[i]), WORKING);
            }
        }
        return rounded;
    }

    /** The coefficients, for an error so far above a double's that their rounding needs no making up for. */
    double[] inDoubles(int degree) {
        return Stream.of(unrounded(degree)).mapToDouble(BigDecimal::doubleValue).toArray();
    }

    BigDecimal[] unrounded(int degree) {
        return fit(targets, 0, degree);
    }

    /** Fits the terms from degree {@code lowest} to {@code highest}. */
    private BigDecimal[] fit(BigDecimal[] values, int lowest, int highest) {
        var emphasis = new double[points.length];
        Arrays.fill(emphasis, 1);
        for (int iteration = 1; ; iteration++) {
            BigDecimal[] coefficients = leastSquares(values, emphasis, lowest, highest);
            if (iteration == iterations) {
                return coefficients;
            }
            double total = 0;
            for (int i = 0; i < points.length; i++) {
                BigDecimal error = values[i].subtract(evaluate(coefficients, lowest, points[i]));
                emphasis[i] *= Math.abs(error.doubleValue() * weights[i]);
                total += emphasis[i];
            }
            for (int i = 0; i < points.length; i++) {
                emphasis[i] /= total;
            }
        }
    }

    private BigDecimal[] leastSquares(BigDecimal[] values, double[] emphasis, int lowest, int highest) {
        int size = highest - lowest + 1;
        var moments = new BigDecimal[2 * size - 1];
        var right = new BigDecimal[size];
        Arrays.fill(moments, BigDecimal.ZERO);
        Arrays.fill(right, BigDecimal.ZERO);
        for (int i = 0; i < points.length; i++) {
            BigDecimal leading = points[i].pow(lowest, WORKING);
            BigDecimal term = new BigDecimal(emphasis[i] * weights[i] * weights[i], WORKING).multiply(leading, WORKING);
            for (int k = 0; k < moments.length; k++) {
                moments[k] = moments[k].add(term.multiply(leading), WORKING);
                if (k < size) {
                    right[k] = right[k].add(term.multiply(values[i]), WORKING);
                }
                term = term.multiply(points[i], WORKING);
            }
        }
        var matrix = new BigDecimal[size][];
        Arrays.setAll(matrix, row -> Arrays.copyOfRange(moments, row, row + size));
        return solve(matrix, right);
    }

    /** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
    private static BigDecimal[] solve(BigDecimal[][] matrix, BigDecimal[] right) {
        for (int pivot = 0; pivot < right.length; pivot++) {
            for (int row = 0; row < right.length; row++) {
                if (row != pivot) {
                    BigDecimal factor = matrix[row][pivot].divide(matrix[pivot][pivot], WORKING);
                    for (int column = pivot; column < right.length; column++) {
                        matrix[row][column] =
                                matrix[row][column].subtract(factor.multiply(matrix[pivot][column]), WORKING);
                    }
                    right[row] = right[row].subtract(factor.multiply(right[pivot]), WORKING);
                }
            }
        }
        Arrays.setAll(right, row -> right[row].divide(matrix[row][row], WORKING));
        return right;
    }

    private static BigDecimal evaluate(BigDecimal[] coefficients, int lowest, BigDecimal x) {
        BigDecimal sum = BigDecimal.ZERO;
        for (int k = coefficients.length - 1; k >= 0; k--) {
            sum = sum.multiply(x).add(coefficients[k], WORKING);
        }
        return sum.multiply(x.pow(lowest, WORKING), WORKING);
    }
}
