package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.engine.Ensemble;
import dev.halfulp.internal.ir.Forest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Decision trees, against a plain walk of the same random trees. */
final class ForestCases {
    private static final int FEATURES = 5;
    private static final int OUTPUTS = 3;

    /** Rows and thresholds both come from these, so that ties are common. */
    private static final double[] VALUES = {
        Double.NaN,
        Double.NEGATIVE_INFINITY,
        -1e300,
        -1,
        -0x1p-149,
        -0.0,
        0,
        1e-60,
        0.1,
        0.1f,
        1,
        3,
        Float.MAX_VALUE,
        1e300,
        Double.POSITIVE_INFINITY
    };

    /** A node's id in the builder, and the weights that it gives a row; NaN for an output that has none. */
    private record Tree(int id, UnaryOperator<double[]> weights) {}

    private ForestCases() {}

    static List<Case> all(Scale scale) {
        var cases = new ArrayList<Case>();
        int rows = scale == Scale.NORMAL ? 3000 : 70;
        for (Forest.Aggregate aggregate : Forest.Aggregate.values()) {
            for (DType dtype : List.of(DType.F32, DType.F64)) {
                cases.add(new Case(
                        aggregate + " of trees in " + dtype,
                        buffers -> {
                            // The CPU has one way for few rows, one for shallow trees and one for deep ones.
                            check(buffers, dtype, aggregate, 5, 13);
                            check(buffers, dtype, aggregate, rows, 8);
                            check(buffers, dtype, aggregate, rows, 13);
                        },
                        aggregate == Forest.Aggregate.SUM && dtype == DType.F32));
            }
        }
        return cases;
    }

    private static void check(Buffers buffers, DType dtype, Forest.Aggregate aggregate, int rows, int deepest) {
        var random = new SplittableRandom(1);
        var builder = new Forest.Builder(FEATURES, OUTPUTS, aggregate);
        List<Tree> trees = IntStream.range(0, 28)
                .mapToObj(k -> grow(builder, random, k % (deepest + 1), k % 4))
                .toList();
        trees.forEach(tree -> builder.tree(tree.id()));
        Buffer table = buffers.of(
                        dtype,
                        random.ints(1 + (long) rows * FEATURES, 0, VALUES.length)
                                .mapToDouble(k -> VALUES[k])
                                .toArray())
                .slice(1, (long) rows * FEATURES);
        double[] x = Buffers.valuesOf(table);
        var expected = new double[rows * OUTPUTS];
        Arrays.fill(expected, aggregate.identity);
        for (int row = 0; row < rows; row++) {
            for (Tree tree : trees) {
                double[] weights = tree.weights().apply(Arrays.copyOfRange(x, row * FEATURES, (row + 1) * FEATURES));
                for (int k = 0; k < OUTPUTS; k++) {
                    int at = row * OUTPUTS + k;
                    expected[at] = Double.isNaN(weights[k]) ? expected[at] : aggregate.apply(expected[at], weights[k]);
                }
            }
        }
        try (Ensemble ensemble = Ensemble.upload(Internals.engine(buffers.device), builder.build())) {
            Buffer totals = buffers.zeros(DType.F64, expected.length);
            totals.assign(Internals.expression(ensemble.totals(Internals.value(table.asMatrix(rows, FEATURES)))));
            Expect.same(expected, totals, "the totals");
        }
    }

    /** An uneven tree with shared nodes, whose leaves have a weight for one output, or for any if that is none of them. */
    private static Tree grow(Forest.Builder builder, SplittableRandom random, int depth, int output) {
        if (depth == 0) {
            int[] targets = IntStream.range(0, OUTPUTS)
                    .filter(k -> output < OUTPUTS ? k == output : random.nextBoolean())
                    .toArray();
            var weights = new double[OUTPUTS];
            Arrays.fill(weights, Double.NaN);
            Arrays.stream(targets).forEach(k -> weights[k] = Math.scalb(random.nextDouble(-1, 1), random.nextInt(20)));
            return new Tree(
                    builder.leaf(
                            targets,
                            Arrays.stream(targets).mapToDouble(k -> weights[k]).toArray()),
                    _ -> weights);
        }
        Tree deep = grow(builder, random, depth - 1, output);
        Tree right = random.nextInt(8) == 0
                ? deep
                : grow(builder, random, random.nextInt(Math.max(depth - 3, 0), depth), output);
        int feature = random.nextInt(FEATURES);
        double threshold = VALUES[random.nextInt(VALUES.length)];
        boolean missingGoesLeft = random.nextBoolean();
        return new Tree(
                builder.split(feature, threshold, missingGoesLeft, deep.id(), right.id()),
                row -> ((Double.isNaN(row[feature]) ? missingGoesLeft : row[feature] <= threshold) ? deep : right)
                        .weights()
                        .apply(row));
    }
}
