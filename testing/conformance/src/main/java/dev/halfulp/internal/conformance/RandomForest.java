package dev.halfulp.internal.conformance;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.ForestBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;

/** Uneven random trees with shared nodes and sets, both as a {@link Forest} and as plain functions of a row. */
final class RandomForest {
    static final int OUTPUTS = 3;

    /** Rows and thresholds both come from these, so that ties are common. */
    static final double[] VALUES = {
        Double.NaN,
        Double.NEGATIVE_INFINITY,
        -1e300,
        -1,
        -0.5,
        -0x1p-149,
        -0.0,
        0,
        1e-60,
        0.1,
        0.1f,
        1,
        1.5,
        3,
        32,
        70,
        0x1p23 + 1,
        0x1p32 + 1,
        Float.MAX_VALUE,
        1e300,
        Double.POSITIVE_INFINITY
    };

    private static final int[] CATEGORIES = {0, 1, 2, 3, 32, 70};

    /** What a leaf holds. */
    enum Leaves {
        SCALAR,
        LINEAR,
        VECTOR
    }

    /** A node's id in the builder, and what it does to an array of a row's totals so far and then its values. */
    private record Tree(int id, Consumer<double[]> take) {}

    private final SplittableRandom random = new SplittableRandom(1);
    private final int features;
    private final Forest.Aggregate aggregate;
    private final Leaves leaves;
    private final ForestBuilder builder;
    private final List<Tree> trees = new ArrayList<>();

    RandomForest(int features, Forest.Aggregate aggregate, Leaves leaves, int count, int deepest) {
        this.features = features;
        this.aggregate = aggregate;
        this.leaves = leaves;
        builder = new ForestBuilder(features, OUTPUTS, aggregate);
        for (int k = 0; k < count; k++) {
            trees.add(grow(k % (deepest + 1), k % (leaves == Leaves.VECTOR ? OUTPUTS + 1 : OUTPUTS)));
            builder.tree(trees.getLast().id());
        }
    }

    Forest build() {
        return builder.build();
    }

    /** The totals of rows that lie one after another, with the canonical NaN for any NaN. */
    double[] totals(double[] rows) {
        var totals = new double[rows.length / features * OUTPUTS];
        var state = new double[OUTPUTS + features];
        for (int row = 0; row < rows.length / features; row++) {
            Arrays.fill(state, 0, OUTPUTS, aggregate.identity);
            System.arraycopy(rows, row * features, state, OUTPUTS, features);
            trees.forEach(tree -> tree.take().accept(state));
            System.arraycopy(state, 0, totals, row * OUTPUTS, OUTPUTS);
        }
        return Arrays.stream(totals)
                .map(total -> Double.isNaN(total) ? Double.NaN : total)
                .toArray();
    }

    /** The leaves have a weight for one output, or for any if that is none of them. */
    private Tree grow(int depth, int output) {
        if (depth == 0) {
            return leaves == Leaves.LINEAR && random.nextBoolean() ? linearLeaf(output) : leaf(output);
        }
        Tree left = grow(depth - 1, output);
        Tree right = random.nextInt(16) == 0 ? left : grow(random.nextInt(Math.max(depth - 3, 0), depth), output);
        int feature = random.nextInt(features);
        if (random.nextInt(4) > 0) {
            double threshold = VALUES[random.nextInt(VALUES.length)];
            boolean missing = random.nextBoolean();
            int id = builder.split(feature, threshold, missing, left.id(), right.id());
            return split(id, feature, missing, value -> value <= threshold, left, right);
        }
        Tree chain = membership(feature, left, right);
        return random.nextBoolean() ? chain : membership(feature, left, chain);
    }

    private Tree membership(int feature, Tree left, Tree right) {
        int[] members =
                Arrays.stream(CATEGORIES).filter(_ -> random.nextBoolean()).toArray();
        boolean missing = random.nextBoolean();
        int id = builder.membership(feature, members, missing, left.id(), right.id());
        return split(id, feature, missing, value -> Arrays.stream(members).anyMatch(k -> k == value), left, right);
    }

    private static Tree split(int id, int feature, boolean missing, DoublePredicate test, Tree left, Tree right) {
        return new Tree(id, state -> {
            double value = state[OUTPUTS + feature];
            ((Double.isNaN(value) ? missing : test.test(value)) ? left : right)
                    .take()
                    .accept(state);
        });
    }

    private Tree leaf(int output) {
        int[] targets = IntStream.range(0, OUTPUTS)
                .filter(k -> output < OUTPUTS ? k == output : random.nextBoolean())
                .toArray();
        double[] weights = Arrays.stream(targets).mapToDouble(_ -> weight()).toArray();
        return new Tree(builder.leaf(targets, weights), state -> {
            for (int k = 0; k < targets.length; k++) {
                state[targets[k]] = aggregate.apply(state[targets[k]], weights[k]);
            }
        });
    }

    private Tree linearLeaf(int output) {
        int[] terms = random.ints(random.nextInt(3), 0, features).toArray();
        double[] coefficients = Arrays.stream(terms).mapToDouble(_ -> weight()).toArray();
        double ofMissing = weight();
        double constant = weight();
        return new Tree(builder.linearLeaf(output, ofMissing, constant, terms, coefficients), state -> {
            double sum = constant;
            for (int k = 0; k < terms.length; k++) {
                sum += coefficients[k] * state[OUTPUTS + terms[k]];
            }
            boolean missing = Arrays.stream(terms).anyMatch(term -> Double.isNaN(state[OUTPUTS + term]));
            state[output] = aggregate.apply(state[output], missing ? ofMissing : sum);
        });
    }

    private double weight() {
        return Math.scalb(random.nextDouble(-1, 1), random.nextInt(20));
    }
}
