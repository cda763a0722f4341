package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;

import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Products;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** The kernel of a support vector machine, and its vectors with their dual coefficients. It computes in f64, since the terms of a score largely cancel. */
final class SupportVectors {
    private static final int MAX_DEGREE = 1 << 10;

    private final String kernel;
    private final double gamma;
    private final double offset;
    private final double degree;
    private final float[] vectors;
    private final float[] coefficients;
    private final int count;
    private final int features;

    /** The mean of the vectors. Distances are taken from it, so that features far from zero do not cancel. */
    private final double[] centre;

    /** Reads {@code count} support vectors, which have {@code outputs} coefficients each. */
    SupportVectors(Node node, long count, int outputs) {
        kernel = node.choice("kernel_type", "LINEAR", "POLY", "RBF", "SIGMOID");
        double[] parameters = Arrays.copyOf(
                node.find("kernel_params").map(HostTensor::doubles).orElse(new double[0]), 3);
        gamma = parameters[0];
        offset = parameters[1];
        degree = parameters[2];
        if (kernel.equals("POLY") && (degree != Math.rint(degree) || degree < 0 || degree > MAX_DEGREE)) {
            node.refuse("a degree of " + degree);
        }
        vectors = node.tensor("support_vectors").floats();
        coefficients = node.tensor("coefficients").floats();
        if (count > vectors.length || vectors.length % count != 0 || coefficients.length != count * outputs) {
            throw new IllegalArgumentException(vectors.length + " values and " + coefficients.length
                    + " coefficients do not make " + count + " support vectors");
        }
        this.count = (int) count;
        features = vectors.length / this.count;
        centre = new double[features];
        for (int k = 0; kernel.equals("RBF") && k < vectors.length; k++) {
            centre[k % features] += (double) vectors[k] / this.count;
        }
    }

    /** The rows as {@link #sums} takes them. */
    UnaryOperator<Term> preparation() {
        Term origin = Term.weights(HostTensor.vector(DataType.F64, centre));
        return input -> {
            Term x = FeatureOperators.rows(input);
            if (x.rank() != 2 || x.columns() != features) {
                throw new IllegalArgumentException("it needs rows of " + features + " features, not " + input);
            }
            return Arithmetic.sub(cast(x, DataType.F64), origin);
        };
    }

    /** For each row and each output, the f64 sum over a range of the vectors of the kernel times the coefficient. */
    UnaryOperator<Term> sums(int first, int size) {
        double scale = kernel.equals("RBF") ? 2 * gamma : kernel.equals("LINEAR") ? 1 : gamma;
        int outputs = coefficients.length / count;
        var columns = new double[features * size];
        var squares = new double[size];
        var duals = new double[outputs * size];
        for (int vector = 0; vector < size; vector++) {
            for (int feature = 0; feature < features; feature++) {
                double value = vectors[(first + vector) * features + feature] - centre[feature];
                columns[feature * size + vector] = value * scale;
                squares[vector] += value * value;
            }
            squares[vector] *= -gamma;
            for (int output = 0; output < outputs; output++) {
                duals[output * size + vector] = coefficients[output * count + first + vector];
            }
        }
        Term matrix = Term.weights(new HostTensor(DataType.F64, new long[] {features, size}, columns));
        Term ofVectors = Term.weights(HostTensor.vector(DataType.F64, squares));
        Term weights = Term.weights(new HostTensor(DataType.F64, new long[] {outputs, size}, duals));
        return x -> {
            Term values = Moves.reshape(kernel(x, Products.multiply(x, matrix), ofVectors), x.rows(), 1, size);
            return Moves.reshape(Reductions.dot(values, weights, 2), x.rows(), outputs);
        };
    }

    private Term kernel(Term x, Term products, Term ofVectors) {
        return switch (kernel) {
            case "RBF" -> {
                Term ofRows = mul(Reductions.dot(x, x, 1), like(x, -gamma));
                Term exponent = add(add(products, ofVectors), ofRows);
                yield Arithmetic.call(MathFunction.EXP, Arithmetic.min(exponent, like(exponent, 0)));
            }
            case "POLY" -> power(add(products, like(x, offset)), (int) degree);
            case "SIGMOID" -> Arithmetic.call(MathFunction.TANH, add(products, like(x, offset)));
            default -> products;
        };
    }

    private static Term power(Term base, int exponent) {
        if (exponent < 2) {
            return exponent == 1 ? base : Moves.expand(like(base, 1), base.shape);
        }
        Term even = power(mul(base, base), exponent / 2);
        return exponent % 2 == 0 ? even : mul(even, base);
    }
}
