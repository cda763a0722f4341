package dev.halfulp.internal.onnx.boosters;

import dev.halfulp.internal.ir.ForestBuilder;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** One tree of XGBoost's. A value goes left if it is less than the threshold in f32, or if it is not in the set. */
final class XgboostTree {
    private static final int MAX = Integer.MAX_VALUE;

    private final Document tree;
    private final Features features;
    private final ForestBuilder forest;
    private final int count;
    private final int[] left;
    private final int[] right;
    private final double[] conditions;

    XgboostTree(Document tree, Features features, ForestBuilder forest) {
        this.tree = tree;
        this.features = features;
        this.forest = forest;
        count = tree.get("tree_param").get("num_nodes").integer(1, MAX);
        left = tree.get("left_children").integers(count, -1, count - 1);
        right = tree.get("right_children").integers(count, -1, count - 1);
        conditions = tree.get("split_conditions").numbers(count);
    }

    /**
     * Adds the tree. {@code target} is its output if it has only one, and {@code scale} is DART's factor for its
     * leaves.
     */
    void add(int target, int outputs, double scale) {
        // Pruning leaves nodes behind that name no feature.
        double[] tested = tree.get("split_indices").numbers(count);
        int[] missingGoesLeft = tree.get("default_left").integers(count, 0, 1);
        int[][] sets = sets();
        TreeShape.add(forest, tree, left, right, leaves(target, outputs, scale), (node, low, high) -> {
            int feature = (int) tested[node];
            if (feature != tested[node] || feature < 0 || feature >= features.count) {
                throw tree.fault("tests feature " + feature + " of " + features.count);
            } else if (sets[node] != null) {
                int column = features.column(feature, Features.Reading.FLOORED);
                return forest.membership(column, sets[node], missingGoesLeft[node] == 0, high, low);
            }
            // x < bound becomes x <= nextDown(bound). No x is below negative infinity, and no x is at most NaN.
            float bound = (float) conditions[node];
            double threshold = bound == Float.NEGATIVE_INFINITY ? Double.NaN : Math.nextDown(bound);
            int column = features.column(feature, Features.Reading.NUMBER);
            return forest.split(column, threshold, missingGoesLeft[node] == 1, low, high);
        });
    }

    /** A leaf has its weight in place of a threshold. A vector of weights is found by the node, or in newer files by its right child. */
    private IntUnaryOperator leaves(int target, int outputs, double scale) {
        int width = tree.get("tree_param")
                .find("size_leaf_vector")
                .map(size -> size.integer(0, outputs))
                .orElse(1);
        if (width <= 1) {
            int[] targets = {target};
            return node -> forest.leaf(targets, new double[] {conditions[node] * scale});
        } else if (width != outputs) {
            throw tree.fault("has " + width + " weights in a leaf, for " + outputs + " outputs");
        }
        int[] targets = IntStream.range(0, width).toArray();
        boolean packed = tree.has("leaf_weights");
        double[] weights = tree.get(packed ? "leaf_weights" : "base_weights").numbers();
        return node -> {
            int position = packed ? right[node] : node;
            if (position < 0 || position >= weights.length / width) {
                throw tree.fault("lacks the weights of leaf " + node);
            }
            return forest.leaf(
                    targets,
                    Arrays.stream(weights, position * width, (position + 1) * width)
                            .map(weight -> weight * scale)
                            .toArray());
        };
    }

    /** For each node that tests a category, those that go right. */
    private int[][] sets() {
        var sets = new int[count][];
        if (!tree.has("split_type")) {
            return sets;
        }
        int[] types = tree.get("split_type").integers(count, 0, 1);
        int[] members = tree.get("categories").integers(0, MAX);
        int[] nodes = tree.get("categories_nodes").integers(0, count - 1);
        int[] starts = tree.get("categories_segments").integers(nodes.length, 0, members.length);
        int[] sizes = tree.get("categories_sizes").integers(nodes.length, 0, members.length);
        for (int k = 0, end = 0; k < nodes.length; k++) {
            if (starts[k] < end || sizes[k] > members.length - starts[k] || types[nodes[k]] == 0) {
                throw tree.fault("has a set of categories that is out of place");
            }
            end = starts[k] + sizes[k];
            sets[nodes[k]] = Arrays.copyOfRange(members, starts[k], end);
        }
        for (int node = 0; node < count; node++) {
            if (types[node] == 1 && left[node] >= 0 && sets[node] == null) {
                throw tree.fault("lacks the categories of node " + node);
            }
        }
        return sets;
    }
}
