package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.ir.Forest;
import java.util.Arrays;

/** Takes all rows down a tree a level at a time, so that the steps of a level do not wait for each other. */
final class SteppedDescent implements Descent {
    /** Below this many levels, rows that have reached their leaves drop out. */
    private static final int LEVELS_TOGETHER = 8;

    private final Forest forest;
    private final ForestKeys splits;

    /** The node that each row is at, and the rows that are still on their way. */
    private final int[] at;

    private final int[] walking;
    private int[] keys;
    private int rows;

    SteppedDescent(Forest forest, ForestKeys splits, int block) {
        this.forest = forest;
        this.splits = splits;
        at = new int[block];
        walking = new int[block];
    }

    @Override
    public void start(int[] keys, int rows) {
        this.keys = keys;
        this.rows = rows;
    }

    @Override
    public void findLeaves(int tree, int[] leaves) {
        int root = forest.trees[tree * Forest.FIELDS + Forest.ROOT] * ForestKeys.FIELDS;
        int depth = forest.trees[tree * Forest.FIELDS + Forest.DEPTH];
        descendAll(root, depth);
        for (int row = 0; row < rows; row++) {
            leaves[row] = splits.nodes[at[row] + ForestKeys.WEIGHTS];
        }
    }

    private void descendAll(int root, int depth) {
        Arrays.fill(at, root);
        for (int level = 0; level < Math.min(depth, LEVELS_TOGETHER); level++) {
            stepAll();
        }
        if (depth > LEVELS_TOGETHER) {
            Arrays.setAll(walking, row -> row);
            for (int left = rows; left > 0; ) {
                left = stepWalking(left);
            }
        }
    }

    private void stepAll() {
        int stride = splits.keysOfRow();
        for (int row = 0, first = 0; row < rows; row++, first += stride) {
            at[row] = splits.step(at[row], keys, first);
        }
    }

    /** Gives how many rows have moved, and keeps only those. */
    private int stepWalking(int count) {
        int stride = splits.keysOfRow();
        int moved = 0;
        for (int k = 0; k < count; k++) {
            int row = walking[k];
            int node = at[row];
            at[row] = splits.step(node, keys, row * stride);
            walking[moved] = row;
            moved += splits.goesOn(node);
        }
        return moved;
    }
}
