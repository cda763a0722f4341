package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.ir.Forest;
import java.util.ArrayList;
import java.util.List;

/**
 * A tree with its leaves numbered from left to right. A node that several parents share is counted for each.
 *
 * @param leaves their nodes in the forest
 * @param splits each before those below it
 */
record UnfoldedTree(int tree, List<Integer> leaves, List<Split> splits) {
    /** A node over the leaves from the first to before the end. Those of its right child start in the middle. */
    record Split(int node, int first, int middle, int end) {}

    /** The tree must be shallow enough for recursion. */
    static UnfoldedTree of(Forest forest, int tree) {
        var unfolded = new UnfoldedTree(tree, new ArrayList<>(), new ArrayList<>());
        unfolded.add(forest, forest.tree(tree, Forest.ROOT));
        return new UnfoldedTree(tree, unfolded.leaves, unfolded.splits.reversed());
    }

    private void add(Forest forest, int node) {
        if (forest.isLeaf(node)) {
            leaves.add(node);
            return;
        }
        int first = leaves.size();
        add(forest, forest.node(node, Forest.LEFT));
        int middle = leaves.size();
        add(forest, forest.node(node, Forest.LEFT) + 1);
        splits.add(new Split(node, first, middle, leaves.size()));
    }

    /** Counts the leaves and the members of sets below a node, and gives up once they exceed a limit. */
    static int size(Forest forest, int node, int limit) {
        if (forest.isLeaf(node) || limit < 0) {
            return 1;
        }
        int list = forest.list(node);
        int size = 0;
        for (int word = 1; word <= forest.lists[list]; word++) {
            size += Integer.bitCount(forest.lists[list + word]);
        }
        size += size(forest, forest.node(node, Forest.LEFT), limit - size - 1);
        return size + size(forest, forest.node(node, Forest.LEFT) + 1, limit - size);
    }
}
