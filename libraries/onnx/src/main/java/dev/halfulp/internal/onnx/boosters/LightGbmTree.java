package dev.halfulp.internal.onnx.boosters;

import dev.halfulp.internal.ir.ForestBuilder;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** One tree of LightGBM's. A value goes left if it is at most the threshold in f64, or if it is in the set. */
final class LightGbmTree {
    /** The bits of a split's decision type. The two above them say what counts as missing. */
    private static final int CATEGORICAL = 1;

    private static final int MISSING_GOES_LEFT = 2;
    private static final int ZERO_IS_MISSING = 4;
    private static final int NAN_IS_MISSING = 8;
    private static final int GREATEST_DECISION = NAN_IS_MISSING | MISSING_GOES_LEFT | CATEGORICAL;

    private final Document tree;
    private final Features features;
    private final ForestBuilder forest;
    private final int splits;
    private final double[] values;

    LightGbmTree(Document tree, Features features, ForestBuilder forest) {
        this.tree = tree;
        this.features = features;
        this.forest = forest;
        splits = tree.get("num_leaves").integer(1, Integer.MAX_VALUE) - 1;
        values = tree.get("leaf_value").numbers(splits + 1L);
    }

    void add(int target) {
        boolean linear =
                tree.find("is_linear").filter(flag -> flag.integer(0, 1) == 1).isPresent();
        int[] targets = {target};
        IntUnaryOperator leaves =
                linear ? linearLeaves(target) : leaf -> forest.leaf(targets, new double[] {values[leaf]});
        if (splits == 0) {
            forest.tree(leaves.applyAsInt(0));
            return;
        }
        int[] tested = tree.get("split_feature").integers(splits, 0, features.count - 1);
        int[] decisions = tree.get("decision_type").integers(splits, 0, GREATEST_DECISION);
        double[] thresholds = tree.get("threshold").numbers(splits);
        int[][] sets = sets();
        TreeShape.add(
                forest,
                tree,
                children("left_child"),
                children("right_child"),
                node -> leaves.applyAsInt(node - splits),
                (node, left, right) -> {
                    if ((decisions[node] & CATEGORICAL) == 0) {
                        return split(tested[node], decisions[node], thresholds[node], left, right);
                    }
                    int set = (int) thresholds[node];
                    if (set < 0 || set >= sets.length || sets[set] == null) {
                        throw tree.fault("lacks the categories of node " + node);
                    }
                    int[] members = sets[set];
                    sets[set] = null;
                    return forest.membership(
                            features.column(tested[node], Features.Reading.TRUNCATED), members, false, left, right);
                });
    }

    /** The file names a leaf by the complement of its number. Here the leaves come after the splits. */
    private int[] children(String side) {
        int[] given = tree.get(side).integers(splits, ~splits, splits - 1);
        var children = new int[2 * splits + 1];
        Arrays.setAll(children, node -> node >= splits ? -1 : given[node] < 0 ? splits + ~given[node] : given[node]);
        return children;
    }

    /**
     * Adds a numeric split. LightGBM reads a tiny value as zero, so a threshold among those is moved past them. It also
     * reads NaN as zero, unless the split has a rule for missing values.
     */
    private int split(int feature, int decision, double threshold, int left, int right) {
        boolean hasMissing = (decision & (ZERO_IS_MISSING | NAN_IS_MISSING)) != 0;
        boolean missingGoesLeft = hasMissing ? (decision & MISSING_GOES_LEFT) != 0 : threshold >= 0;
        double bound = Math.abs(threshold) <= Features.TINY
                ? threshold >= 0 ? Features.TINY : Math.nextDown(-Features.TINY)
                : threshold;
        int column = features.column(
                feature,
                (decision & ZERO_IS_MISSING) != 0 ? Features.Reading.ZERO_IS_MISSING : Features.Reading.NUMBER);
        return forest.split(column, bound, missingGoesLeft, left, right);
    }

    /** Each set is some words of 32 bits. */
    private int[][] sets() {
        int count = tree.get("num_cat").integer(0, splits);
        if (count == 0) {
            return new int[0][];
        }
        double[] words = tree.get("cat_threshold").numbers();
        int[] starts = tree.get("cat_boundaries")
                .integers(count + 1L, 0, Math.min(words.length, Integer.MAX_VALUE / Integer.SIZE));
        if (IntStream.range(0, count).anyMatch(set -> starts[set] > starts[set + 1])
                || starts[count] != words.length
                || Arrays.stream(words).anyMatch(word -> word != Integer.toUnsignedLong((int) (long) word))) {
            throw tree.fault("has a set of categories that is out of place");
        }
        var sets = new int[count][];
        Arrays.setAll(
                sets,
                set -> IntStream.range(0, (starts[set + 1] - starts[set]) * Integer.SIZE)
                        .filter(bit ->
                                ((long) words[starts[set] + bit / Integer.SIZE] >> (bit % Integer.SIZE) & 1) != 0)
                        .toArray());
        return sets;
    }

    private IntUnaryOperator linearLeaves(int target) {
        double[] constants = tree.get("leaf_const").numbers(values.length);
        int[] terms = tree.get("leaf_features").integers(0, features.count - 1);
        double[] coefficients = tree.get("leaf_coeff").numbers(terms.length);
        int[] counts = tree.get("num_features").integers(values.length, 0, terms.length);
        if (Arrays.stream(counts).asLongStream().sum() != terms.length) {
            throw tree.fault("does not have the features that its leaves count");
        }
        int[] ends = counts.clone();
        Arrays.parallelPrefix(ends, Integer::sum);
        return leaf -> forest.linearLeaf(
                target,
                values[leaf],
                constants[leaf],
                Arrays.stream(terms, ends[leaf] - counts[leaf], ends[leaf])
                        .map(feature -> features.column(feature, Features.Reading.NUMBER))
                        .toArray(),
                Arrays.copyOfRange(coefficients, ends[leaf] - counts[leaf], ends[leaf]));
    }
}
