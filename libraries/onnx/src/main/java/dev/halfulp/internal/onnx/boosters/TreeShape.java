package dev.halfulp.internal.onnx.boosters;

import dev.halfulp.internal.ir.ForestBuilder;
import java.util.function.IntUnaryOperator;

/** Adds a tree that a file gives as lists of children, with the root first. */
final class TreeShape {
    /** Adds a split of the file, whose children have been added, and gives its id in the forest. */
    interface Splits {
        int add(int node, int left, int right);
    }

    private TreeShape() {}

    /** A node is a leaf if its left child is negative. Nodes that the root does not lead to are left out. */
    static void add(
            ForestBuilder forest, Document tree, int[] left, int[] right, IntUnaryOperator leaves, Splits splits) {
        var order = new int[left.length];
        var seen = new boolean[left.length];
        seen[0] = true;
        int count = 1;
        for (int k = 0; k < count; k++) {
            for (int side = 0; side < 2 && left[order[k]] >= 0; side++) {
                int child = (side == 0 ? left : right)[order[k]];
                if (child < 0 || child >= left.length || seen[child]) {
                    throw tree.fault("is not a tree: a child of node " + order[k] + " is absent or has two parents");
                }
                seen[child] = true;
                order[count++] = child;
            }
        }
        var ids = new int[left.length];
        for (int k = count - 1; k >= 0; k--) {
            int node = order[k];
            ids[node] = left[node] < 0 ? leaves.applyAsInt(node) : splits.add(node, ids[left[node]], ids[right[node]]);
        }
        forest.tree(ids[0]);
    }
}
