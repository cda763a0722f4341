package dev.halfulp.internal.conformance;

import dev.halfulp.internal.conformance.OnnxTrees.Branch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Grows random trees for Gaussian features. Each leaf gets about the same share of the rows, as in a tree that was trained. */
final class SampleTrees {
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Branch> nodes = new ArrayList<>();
    private final int outputs;
    private final boolean uneven;

    /** The quantiles of each feature between which the rows at the current node lie. */
    private final double[] low;

    private final double[] high;

    SampleTrees(int features, int outputs, boolean uneven) {
        this.outputs = outputs;
        this.uneven = uneven;
        low = new double[features];
        high = new double[features];
        Arrays.fill(high, 1);
    }

    byte[] write(int trees, int leaves) {
        for (int tree = 0; tree < trees; tree++) {
            grow(tree, 0, leaves);
        }
        List<Float> weights = Stream.generate(() -> random.nextFloat(-1, 1) / trees)
                .limit((long) trees * leaves * outputs)
                .toList();
        return OnnxTrees.write(nodes, low.length, outputs, weights);
    }

    private void grow(int tree, int id, int leaves) {
        if (leaves == 1) {
            nodes.add(Branch.leaf(tree, id));
            return;
        }
        int left = uneven ? random.nextInt(1, leaves) : leaves / 2;
        int feature = random.nextInt(low.length);
        double from = low[feature];
        double to = high[feature];
        double quantile = from + (to - from) * (left + random.nextDouble(-0.4, 0.4)) / leaves;
        // The logistic distribution stands in for the Gaussian.
        float threshold = (float) (StrictMath.log(quantile / (1 - quantile)) / 1.7);
        nodes.add(new Branch(tree, id, feature, "BRANCH_LEQ", threshold, random.nextBoolean(), id + 1, id + 2 * left));
        high[feature] = quantile;
        grow(tree, id + 1, left);
        high[feature] = to;
        low[feature] = quantile;
        grow(tree, id + 2 * left, leaves - left);
        low[feature] = from;
    }
}
