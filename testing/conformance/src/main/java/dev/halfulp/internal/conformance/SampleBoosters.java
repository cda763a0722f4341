package dev.halfulp.internal.conformance;

import dev.halfulp.internal.conformance.OnnxTrees.Branch;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Random trees of the shape that LightGBM grows by default: 31 leaves, unevenly deep, with thresholds from 255 bins. The first features
 * are Gaussian, and the last ones categories. They can be written in LightGBM's format, or as a converter to ONNX spells them.
 */
public final class SampleBoosters {
    /** Those of each categorical feature. */
    public static final int CATEGORIES = 30;

    private static final int LEAVES = 31;
    private static final int BINS = 255;

    /** A child is the position of a split, or the complement of that of a leaf. A split on a number has no set. */
    private record Split(int feature, float threshold, int set, boolean missingGoesLeft, int left, int right) {}

    private record Tree(List<Split> splits, List<Float> leaves) {}

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Tree> trees = new ArrayList<>();
    private final int numeric;
    private final int features;

    /** For each feature, the bins between which the rows at the current node lie. */
    private final int[] low;

    private final int[] high;

    public SampleBoosters(int count, int numeric, int categorical) {
        this.numeric = numeric;
        features = numeric + categorical;
        low = new int[features];
        high = new int[features];
        Arrays.fill(high, BINS);
        while (trees.size() < count) {
            trees.add(new Tree(new ArrayList<>(), new ArrayList<>()));
            grow(trees.getLast(), LEAVES);
        }
    }

    private int grow(Tree tree, int leaves) {
        if (leaves == 1) {
            tree.leaves.add(random.nextFloat(-0.1f, 0.1f));
            return ~(tree.leaves.size() - 1);
        }
        int position = tree.splits.size();
        tree.splits.add(null);
        int share = random.nextInt(1, leaves);
        int feature = random.nextInt(features);
        int from = low[feature];
        int to = high[feature];
        int bin = Math.clamp(from + (long) (to - from) * share / leaves, 1, BINS - 1);
        high[feature] = bin;
        int left = grow(tree, share);
        high[feature] = to;
        low[feature] = bin;
        int right = grow(tree, leaves - share);
        low[feature] = from;
        int set = feature < numeric
                ? 0
                : random.ints(1 + CATEGORIES * share / leaves / 2, 0, CATEGORIES)
                        .reduce(0, (bits, k) -> bits | 1 << k);
        // The logistic distribution stands in for the Gaussian.
        float threshold = (float) (StrictMath.log((double) bin / (BINS - bin)) / 1.7);
        tree.splits.set(position, new Split(feature, threshold, set, set == 0 && random.nextBoolean(), left, right));
        return position;
    }

    /** A regressor that takes one matrix. */
    public byte[] asLightGbm() {
        var text = new StringBuilder("tree\nversion=v4\nnum_class=1\nnum_tree_per_iteration=1\nlabel_index=0\n");
        List<Integer> all = IntStream.range(0, features).boxed().toList();
        text.append("max_feature_idx=" + (features - 1) + "\nobjective=regression\n")
                .append(line("feature_names", all, feature -> "Column_" + feature))
                .append(line("feature_infos", all, feature -> feature < numeric ? "[-4:4]" : "0:1"));
        for (int k = 0; k < trees.size(); k++) {
            List<Split> splits = trees.get(k).splits;
            List<Split> sets = splits.stream().filter(split -> split.set != 0).toList();
            text.append("\nTree=" + k + "\nnum_leaves=" + LEAVES + "\nnum_cat=" + sets.size() + "\n")
                    .append(line("split_feature", splits, Split::feature))
                    .append(line(
                            "threshold",
                            splits,
                            split -> split.set == 0 ? (double) split.threshold : sets.indexOf(split)))
                    .append(line("decision_type", splits, split -> split.set != 0 ? 1 : split.missingGoesLeft ? 10 : 8))
                    .append(line("left_child", splits, Split::left))
                    .append(line("right_child", splits, Split::right))
                    .append(line("leaf_value", trees.get(k).leaves, Float::doubleValue))
                    .append(line(
                            "cat_boundaries",
                            IntStream.rangeClosed(0, sets.size()).boxed().toList(),
                            end -> end))
                    .append(line("cat_threshold", sets, Split::set))
                    .append("shrinkage=1\n\n");
        }
        return text.append("end of trees\n\nparameters:\n[boosting: gbdt]\n\nend of parameters\n")
                .toString()
                .getBytes(StandardCharsets.UTF_8);
    }

    private static <T> String line(String name, List<T> things, Function<T, Object> field) {
        return things.stream().map(field).map(Object::toString).collect(Collectors.joining(" ", name + "=", "\n"));
    }

    /** A regressor that takes the f32 matrix {@code x}. A set is a chain of tests of equality. */
    public byte[] asOnnx() {
        var nodes = new ArrayList<Branch>();
        for (int k = 0; k < trees.size(); k++) {
            addBranches(k, trees.get(k), nodes);
        }
        return OnnxTrees.write(
                nodes,
                features,
                1,
                trees.stream().flatMap(tree -> tree.leaves.stream()).toList());
    }

    /** The ids are those of the splits, then those of the leaves, and then those of the further links of chains. */
    private static void addBranches(int number, Tree tree, List<Branch> nodes) {
        int unused = 2 * LEAVES - 1;
        for (int position = 0; position < tree.splits.size(); position++) {
            Split split = tree.splits.get(position);
            int yes = split.left < 0 ? LEAVES - 1 + ~split.left : split.left;
            int no = split.right < 0 ? LEAVES - 1 + ~split.right : split.right;
            if (split.set == 0) {
                nodes.add(new Branch(
                        number,
                        position,
                        split.feature,
                        "BRANCH_LEQ",
                        split.threshold,
                        split.missingGoesLeft,
                        yes,
                        no));
            }
            for (int rest = split.set, id = position; rest != 0; rest &= rest - 1) {
                int next = Integer.bitCount(rest) == 1 ? no : unused++;
                nodes.add(new Branch(
                        number, id, split.feature, "BRANCH_EQ", Integer.numberOfTrailingZeros(rest), false, yes, next));
                id = next;
            }
        }
        for (int leaf = 0; leaf < LEAVES; leaf++) {
            nodes.add(Branch.leaf(number, LEAVES - 1 + leaf));
        }
    }
}
