package dev.halfulp.internal.onnx.operators;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.onnx.graph.Node;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads the trees of {@code TreeEnsemble}, which names branches and leaves by their positions in two lists. */
final class IndexedTrees {
    private IndexedTrees() {}

    static Forest read(Node node, Forest.Aggregate aggregate) {
        node.ignore("nodes_hitrates");
        long[] features = node.tensor("nodes_featureids").longs();
        int count = features.length;
        long[] missing = node.find("nodes_missing_value_tracks_true")
                .map(HostTensor::longs)
                .orElse(new long[count]);
        long[] targets = node.tensor("leaf_targetids").longs();
        double[] weights = node.tensor("leaf_weights").doubles();
        List<Branches.Mode> numbered = List.of(Branches.Mode.values());
        Branches.Mode[] modes = Arrays.stream(node.tensor("nodes_modes").longs())
                .mapToObj(mode -> numbered.get(Branches.index("the mode", mode, numbered.size())))
                .toArray(Branches.Mode[]::new);
        int[] yes = children(node, "true", count, targets.length);
        int[] no = children(node, "false", count, targets.length);
        Branches.requireLengths("nodes", count, missing.length, modes.length);
        Branches.requireLengths("leaves", targets.length, weights.length);
        double[][] values = values(node, modes);
        long outputs = node.integer("n_targets", 1);
        var branches =
                new Branches(Arrays.stream(features).max().orElse(0) + 1, outputs, aggregate, count + targets.length);
        for (long root : node.tensor("tree_roots").longs()) {
            branches.tree(
                    Branches.index("the root", root, count),
                    k -> k < count ? new int[] {yes[k], no[k]} : new int[0],
                    k -> k < count
                            ? branches.branch(
                                    modes[k],
                                    features[k],
                                    values[k],
                                    missing[k] != 0,
                                    branches.id(yes[k]),
                                    branches.id(no[k]))
                            : branches.builder.leaf(
                                    new int[] {Branches.index("the target", targets[k - count], outputs)},
                                    new double[] {weights[k - count]}));
        }
        return branches.builder.build();
    }

    /** One child of each branch, with the leaves numbered after the branches. */
    private static int[] children(Node node, String side, int branches, int leaves) {
        long[] ids = node.tensor("nodes_" + side + "nodeids").longs();
        long[] isLeaf = node.tensor("nodes_" + side + "leafs").longs();
        Branches.requireLengths("nodes", branches, ids.length, isLeaf.length);
        return IntStream.range(0, branches)
                .map(k -> isLeaf[k] != 0
                        ? branches + Branches.index("the leaf", ids[k], leaves)
                        : Branches.index("the node", ids[k], branches))
                .toArray();
    }

    /** What each branch compares with. The sets for tests of membership lie in one list, each ended by a NaN. */
    private static double[][] values(Node node, Branches.Mode[] modes) {
        double[] splits = node.tensor("nodes_splits").doubles();
        double[] members =
                node.find("membership_values").map(HostTensor::doubles).orElse(new double[0]);
        Branches.requireLengths("nodes", modes.length, splits.length);
        var values = new double[modes.length][];
        int start = 0;
        for (int k = 0; k < modes.length; k++) {
            if (modes[k] != Branches.Mode.BRANCH_MEMBER) {
                values[k] = new double[] {splits[k]};
                continue;
            }
            int end = Branches.index("the membership value", start, members.length);
            while (end < members.length && !Double.isNaN(members[end])) {
                end++;
            }
            values[k] = Arrays.copyOfRange(members, start, end);
            start = end + 1;
        }
        return values;
    }
}
