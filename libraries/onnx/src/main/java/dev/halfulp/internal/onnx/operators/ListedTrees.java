package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.stream.IntStream;

/** Reads the trees of the classifier and the regressor, which name each node by its tree and an id. */
final class ListedTrees {
    private final long[] trees;
    private final long[] features;
    private final long[] yes;
    private final long[] no;
    private final long[] missing;
    private final double[] thresholds;

    /** Null for a leaf. */
    private final Branches.Mode[] modes;

    private final NodePositions positions;

    private ListedTrees(Node node) {
        node.ignore("nodes_hitrates", "nodes_hitrates_as_tensor");
        trees = node.tensor("nodes_treeids").longs();
        long[] ids = node.tensor("nodes_nodeids").longs();
        features = node.tensor("nodes_featureids").longs();
        yes = node.tensor("nodes_truenodeids").longs();
        no = node.tensor("nodes_falsenodeids").longs();
        missing = node.find("nodes_missing_value_tracks_true")
                .filter(flags -> flags.length() > 0)
                .map(HostTensor::longs)
                .orElse(new long[ids.length]);
        thresholds = node.tensor("nodes_values", "nodes_values_as_tensor").doubles();
        modes = Arrays.stream(node.tensor("nodes_modes").strings())
                .map(ListedTrees::mode)
                .toArray(Branches.Mode[]::new);
        Branches.requireLengths(
                "nodes",
                trees.length,
                ids.length,
                features.length,
                yes.length,
                no.length,
                missing.length,
                thresholds.length,
                modes.length);
        positions = new NodePositions(trees, ids);
    }

    private static Branches.Mode mode(String name) {
        return switch (name) {
            case "LEAF" -> null;
            case "BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ" ->
                Branches.Mode.valueOf(name);
            default -> throw new IllegalArgumentException("'" + name + "' is not a mode of a node");
        };
    }

    /**
     * @param prefix how the names of the leaves' attributes start
     * @param oneScore whether all weights go to a single output
     */
    static Forest read(Node node, String prefix, long outputs, Forest.Aggregate aggregate, boolean oneScore) {
        return new ListedTrees(node).forest(node, prefix, outputs, aggregate, oneScore);
    }

    private Forest forest(Node node, String prefix, long outputs, Forest.Aggregate aggregate, boolean oneScore) {
        long[] leafTrees = node.tensor(prefix + "_treeids").longs();
        long[] leafIds = node.tensor(prefix + "_nodeids").longs();
        long[] targets = node.tensor(prefix + "_ids").longs();
        double[] weights =
                node.tensor(prefix + "_weights", prefix + "_weights_as_tensor").doubles();
        Branches.requireLengths("weights", leafTrees.length, leafIds.length, targets.length, weights.length);
        String what = "the " + prefix;
        // Each leaf's weights make a list: its first, the next of each, and their count.
        var first = new int[modes.length];
        var next = new int[targets.length];
        var counts = new int[modes.length];
        for (int k = targets.length - 1; k >= 0; k--) {
            Branches.index(what, targets[k], outputs);
            int leaf = positions.of(leafTrees[k], leafIds[k]);
            next[k] = first[leaf];
            first[leaf] = k;
            counts[leaf]++;
        }
        long lastFeature = IntStream.range(0, modes.length)
                .filter(k -> modes[k] != null)
                .mapToLong(k -> features[k])
                .max()
                .orElse(0);
        var branches = new Branches(lastFeature + 1, oneScore ? 1 : outputs, aggregate, modes.length);
        int[][] children = IntStream.range(0, modes.length)
                .mapToObj(k -> modes[k] == null
                        ? new int[0]
                        : new int[] {positions.of(trees[k], yes[k]), positions.of(trees[k], no[k])})
                .toArray(int[][]::new);
        for (int root : roots(children)) {
            branches.tree(root, k -> children[k], k -> {
                if (modes[k] != null) {
                    return branches.branch(
                            modes[k],
                            features[k],
                            new double[] {thresholds[k]},
                            missing[k] != 0,
                            branches.id(children[k][0]),
                            branches.id(children[k][1]));
                }
                var ownTargets = new int[counts[k]];
                var ownWeights = new double[counts[k]];
                for (int own = 0, entry = first[k]; own < counts[k]; own++, entry = next[entry]) {
                    ownTargets[own] = oneScore ? 0 : (int) targets[entry];
                    ownWeights[own] = weights[entry];
                }
                return branches.builder.leaf(ownTargets, ownWeights);
            });
        }
        return branches.builder.build();
    }

    /** For each tree in the order of the file, its first node that is no other's child. */
    private Collection<Integer> roots(int[][] children) {
        var isChild = new boolean[children.length];
        for (int[] pair : children) {
            for (int child : pair) {
                isChild[child] = true;
            }
        }
        var roots = new LinkedHashMap<Long, Integer>();
        for (int k = 0; k < trees.length; k++) {
            if (roots.get(trees[k]) == null) {
                boolean isStrayLeaf = roots.containsKey(trees[k]) && modes[k] == null;
                roots.put(trees[k], isChild[k] || isStrayLeaf ? null : k);
            }
        }
        if (roots.containsValue(null)) {
            throw new IllegalArgumentException("one of its trees has a cycle");
        }
        return roots.values();
    }
}
