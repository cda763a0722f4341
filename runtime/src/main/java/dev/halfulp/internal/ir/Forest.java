package dev.halfulp.internal.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Decision trees, laid out for walking. A row's total for an output takes in the weight of its leaf in each tree, in f64 and in
 * the order of the trees.
 *
 * <p>The two children of a split are neighbours, left first. A leaf is its own left child, and sends every value there, so a walk
 * may go on past it. The arrays must not be changed.
 */
public final class Forest {
    /** The ints of a node, and those of a tree. */
    public static final int FIELDS = 4;

    /** In a node: the feature that it tests, 1 if a missing value goes right, its left child, and where a leaf's weights start. */
    public static final int FEATURE = 0;

    public static final int MISSING = 1;
    public static final int LEFT = 2;
    public static final int WEIGHTS = 3;

    /** In a tree: its root, its depth, and the first and the number of the outputs that each of its leaves has a weight for. */
    public static final int ROOT = 0;

    public static final int DEPTH = 1;
    public static final int FIRST_OUTPUT = 2;
    public static final int WIDTH = 3;

    /** How weights are combined. */
    public enum Aggregate {
        SUM(Op.ADD, 0),
        MIN(Op.MIN, Double.POSITIVE_INFINITY),
        MAX(Op.MAX, Double.NEGATIVE_INFINITY);

        public final Op op;
        public final double identity;

        Aggregate(Op op, double identity) {
            this.op = op;
            this.identity = identity;
        }

        public double apply(double total, double weight) {
            return this == SUM ? total + weight : this == MIN ? Math.min(total, weight) : Math.max(total, weight);
        }
    }

    public final int features;
    public final int outputs;
    public final Aggregate aggregate;
    public final int[] nodes;
    public final int[] trees;

    /** For each node: a value that is at most this goes left. */
    public final double[] thresholds;

    public final double[] weights;

    private Forest(Builder builder) {
        features = builder.features;
        outputs = builder.outputs;
        aggregate = builder.aggregate;
        nodes = builder.nodes.build().toArray();
        trees = builder.trees.build().toArray();
        thresholds = builder.thresholds.build().toArray();
        weights = builder.weights.build().toArray();
    }

    public int treeCount() {
        return trees.length / FIELDS;
    }

    /** Makes a forest from the leaves up, so it can have no cycle. Nodes may be shared. */
    public static final class Builder {
        private static final int MAX_ENTRIES = 1 << 26;

        /** A node, with the depth below it and the range of the outputs of its leaves. A leaf has weights, and no children. */
        @SuppressWarnings("ArrayRecordComponent") // Drafts are never compared.
        private record Draft(
                int feature,
                double threshold,
                boolean missingGoesLeft,
                int left,
                int right,
                int[] targets,
                double[] weights,
                int depth,
                int firstOutput,
                int endOutput) {}

        private final int features;
        private final int outputs;
        private final Aggregate aggregate;
        private final List<Draft> drafts = new ArrayList<>();
        private final IntStream.Builder nodes = IntStream.builder();
        private final IntStream.Builder trees = IntStream.builder();
        private final DoubleStream.Builder thresholds = DoubleStream.builder();
        private final DoubleStream.Builder weights = DoubleStream.builder();

        /** Where the children of each split are in the last tree that has it, so that one that is shared has them once. */
        private int[] children = {};

        private int nodeCount;
        private int weightCount;

        public Builder(int features, int outputs, Aggregate aggregate) {
            if (features < 1 || outputs < 1) {
                throw new IllegalArgumentException(
                        "a forest needs features and outputs, not " + features + " and " + outputs);
            }
            this.features = features;
            this.outputs = outputs;
            this.aggregate = aggregate;
        }

        /** Adds a leaf, takes its arrays over, and gives its id. The weights of an output that is named twice are combined first. */
        public int leaf(int[] targets, double[] values) {
            int first = outputs;
            int end = 0;
            for (int target : targets) {
                first = Math.min(first, Objects.checkIndex(target, outputs));
                end = Math.max(end, target + 1);
            }
            return add(new Draft(0, Double.POSITIVE_INFINITY, true, -1, -1, targets, values, 0, first, end));
        }

        /** Adds a split between two earlier nodes, and gives its id. A value that is at most the threshold goes left. */
        public int split(int feature, double threshold, boolean missingGoesLeft, int left, int right) {
            Draft a = drafts.get(left);
            Draft b = drafts.get(right);
            return add(new Draft(
                    Objects.checkIndex(feature, features),
                    threshold,
                    missingGoesLeft,
                    left,
                    right,
                    null,
                    null,
                    1 + Math.max(a.depth(), b.depth()),
                    Math.min(a.firstOutput(), b.firstOutput()),
                    Math.max(a.endOutput(), b.endOutput())));
        }

        private int add(Draft draft) {
            drafts.add(draft);
            return drafts.size() - 1;
        }

        /** Lays out the next tree, level after level. */
        public void tree(int root) {
            Draft top = drafts.get(root);
            int width = Math.max(top.endOutput() - top.firstOutput(), 0);
            IntStream.of(nodeCount, top.depth(), top.firstOutput(), width).forEach(trees);
            var order = new ArrayList<>(List.of(root));
            if (children.length < drafts.size()) {
                children = new int[2 * drafts.size()];
            }
            for (int k = 0; k < order.size(); k++) {
                int id = order.get(k);
                Draft node = drafts.get(id);
                boolean isLeaf = node.weights() != null;
                if (!isLeaf && children[id] <= nodeCount) {
                    children[id] = nodeCount + order.size();
                    order.add(node.left());
                    order.add(node.right());
                }
                nodes.add(node.feature())
                        .add(node.missingGoesLeft() ? 0 : 1)
                        .add(isLeaf ? nodeCount + k : children[id])
                        .add(weightCount);
                thresholds.add(node.threshold());
                if (nodeCount + k >= MAX_ENTRIES || (long) weightCount + width > MAX_ENTRIES) {
                    throw new IllegalArgumentException("a forest may have at most 2^26 nodes, and as many weights");
                } else if (isLeaf) {
                    addWeights(node, top.firstOutput(), width);
                }
            }
            nodeCount += order.size();
        }

        private void addWeights(Draft leaf, int firstOutput, int width) {
            var combined = new double[width];
            Arrays.fill(combined, aggregate.identity);
            for (int k = 0; k < leaf.targets().length; k++) {
                int output = leaf.targets()[k] - firstOutput;
                combined[output] = aggregate.apply(combined[output], leaf.weights()[k]);
            }
            for (double weight : combined) {
                weights.add(weight);
            }
            weightCount += width;
        }

        public Forest build() {
            return new Forest(this);
        }
    }
}
