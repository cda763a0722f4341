package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.ir.Forest;

/** Takes each of a few rows down all trees at once, a level at a time, so that the steps of a level do not wait for each other. */
final class BroadDescent implements Descent {
    static final int MOST_ROWS = 7;

    private final Forest forest;
    private final ForestKeys splits;

    /** The node that each row is at in each tree, and the trees in which a row is still on its way. */
    private final int[][] at;

    private final int[] walking;

    BroadDescent(Forest forest, ForestKeys splits, int block) {
        this.forest = forest;
        this.splits = splits;
        at = new int[block][forest.treeCount()];
        walking = new int[forest.treeCount()];
    }

    @Override
    public void start(int[] keys, int rows) {
        for (int row = 0; row < rows; row++) {
            int[] nodes = at[row];
            for (int tree = 0; tree < nodes.length; tree++) {
                nodes[tree] = forest.trees[tree * Forest.FIELDS + Forest.ROOT] * ForestKeys.FIELDS;
                walking[tree] = tree;
            }
            for (int left = nodes.length; left > 0; ) {
                left = step(nodes, left, keys, row * splits.keysOfRow());
            }
        }
    }

    /** Gives in how many trees the row has further to go, and keeps only those. */
    private int step(int[] nodes, int count, int[] keys, int firstKey) {
        int left = 0;
        for (int k = 0; k < count; k++) {
            int tree = walking[k];
            nodes[tree] = splits.step(nodes[tree], keys, firstKey);
            walking[left] = tree;
            left += splits.goesOn(nodes[tree]);
        }
        return left;
    }

    @Override
    public void findLeaves(int tree, int[] leaves) {
        for (int row = 0; row < at.length; row++) {
            leaves[row] = splits.nodes[at[row][tree] + ForestKeys.WEIGHTS];
        }
    }
}
