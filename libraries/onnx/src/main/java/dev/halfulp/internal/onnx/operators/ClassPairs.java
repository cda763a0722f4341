package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.Arrays;

/** Combines the decisions between each two classes, which come in the order (0, 1), (0, 2), ..., (1, 2), and so on. */
record ClassPairs(int classes) {
    /** The bounds and the stopping rule are LIBSVM's, whose probabilities are those of an iteration that is cut short. */
    private static final double LEAST_PROBABILITY = 1e-7;

    private static final double TOLERANCE = 0.005;
    private static final int FEWEST_ROUNDS = 100;

    int count() {
        return Math.toIntExact((long) classes * (classes - 1) / 2);
    }

    /** For each row, the first class that wins most pairs. A positive score is a win for the first of its two. */
    HostTensor winners(HostTensor decisions) {
        var scores = (float[]) decisions.array();
        var winners = new int[scores.length / count()];
        var votes = new int[classes];
        for (int row = 0, pair = 0; row < winners.length; row++) {
            Arrays.fill(votes, 0);
            for (int i = 0; i < classes; i++) {
                for (int j = i + 1; j < classes; j++) {
                    votes[scores[pair++] > 0 ? i : j]++;
                }
                winners[row] = votes[i] > votes[winners[row]] ? i : winners[row];
            }
        }
        return HostTensor.vector(DataType.INT32, winners);
    }

    /** The probability of each class from those of the first of each two, by the second method of Wu, Lin and Weng. */
    HostTensor couple(HostTensor pairwise) {
        var given = (float[]) pairwise.array();
        int rows = given.length / count();
        HostTensor result = HostTensor.blank(DataType.F32, rows, classes);
        var form = new double[classes][classes];
        var probabilities = new double[classes];
        var gradient = new double[classes];
        for (int row = 0, pair = 0; row < rows; row++) {
            for (int i = 0; i < classes; i++) {
                form[i][i] = 0;
            }
            for (int i = 0; i < classes; i++) {
                for (int j = i + 1; j < classes; j++) {
                    double first = Math.clamp((double) given[pair++], LEAST_PROBABILITY, 1 - LEAST_PROBABILITY);
                    double second = 1 - first;
                    form[i][i] += second * second;
                    form[j][j] += first * first;
                    form[i][j] = -first * second;
                    form[j][i] = form[i][j];
                }
            }
            minimise(form, probabilities, gradient);
            for (int i = 0; i < classes; i++) {
                ((float[]) result.array())[row * classes + i] =
                        Double.isNaN(probabilities[i]) ? Float.NaN : (float) probabilities[i];
            }
        }
        return result;
    }

    /** Minimises a quadratic form over the vectors that sum to 1, one coordinate at a time. */
    private void minimise(double[][] form, double[] p, double[] gradient) {
        Arrays.fill(p, 1.0 / classes);
        for (int round = 0; round < Math.max(FEWEST_ROUNDS, classes); round++) {
            double value = 0;
            for (int i = 0; i < classes; i++) {
                gradient[i] = 0;
                for (int j = 0; j < classes; j++) {
                    gradient[i] += form[i][j] * p[j];
                }
                value += p[i] * gradient[i];
            }
            double error = 0;
            for (double slope : gradient) {
                error = Math.max(error, Math.abs(slope - value));
            }
            if (Double.isNaN(error)) {
                Arrays.fill(p, Double.NaN);
                return;
            } else if (error < TOLERANCE / classes) {
                return;
            }
            for (int i = 0; i < classes; i++) {
                double step = (value - gradient[i]) / form[i][i];
                double shrink = 1 / (1 + step);
                p[i] += step;
                value = (value + step * (step * form[i][i] + 2 * gradient[i])) * shrink * shrink;
                for (int j = 0; j < classes; j++) {
                    gradient[j] = (gradient[j] + step * form[i][j]) * shrink;
                    p[j] *= shrink;
                }
            }
        }
    }
}
