package dev.halfulp.internal.cpu.schedule;

import dev.halfulp.internal.ir.Forest;
import java.util.Arrays;

/** Takes all rows down a tree a level at a time, so that the steps of a level do not wait for each other. */
final class SteppedDescent implements Descent {
    /** Fewer rows go down one by one. */
    private static final int FEW_ROWS = 8;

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
        if (rows < FEW_ROWS) {
            descendEach(root, depth);
        } else {
            descendAll(root, depth);
        }
        for (int row = 0; row < rows; row++) {
            leaves[row] = splits.nodes[at[row] + ForestKeys.WEIGHTS];
        }
    }

    private void descendEach(int root, int depth) {
        for (int row = 0; row < rows; row++) {
            int node = root;
            for (int level = 0; level < depth && (level < LEVELS_TOGETHER || goesOn(node) != 0); level++) {
                node = step(node, row * splits.keysOfRow());
            }
            at[row] = node;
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
            at[row] = step(at[row], first);
        }
    }

    /** Gives how many rows have moved, and keeps only those. */
    private int stepWalking(int count) {
        int stride = splits.keysOfRow();
        int moved = 0;
        for (int k = 0; k < count; k++) {
            int row = walking[k];
            int node = at[row];
            at[row] = step(node, row * stride);
            walking[moved] = row;
            moved += goesOn(node);
        }
        return moved;
    }

    private int step(int node, int firstKey) {
        int[] nodes = splits.nodes;
        long margin = (long) nodes[node + ForestKeys.GREATEST] - keys[firstKey + nodes[node + ForestKeys.KEY]];
        return nodes[node + ForestKeys.LEFT] + (int) (margin >>> (Long.SIZE - 1)) * ForestKeys.FIELDS;
    }

    /** 1 for a split, and 0 for a leaf. */
    private int goesOn(int node) {
        return -(splits.nodes[node + ForestKeys.LEFT] ^ node) >>> (Integer.SIZE - 1);
    }
}
