package dev.halfulp.internal.cpu.trees;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.halfulp.internal.ir.Forest;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * One thread's walk from the roots to the leaves. A lane is one row in one tree, and all lanes go down a level at a time, so that the
 * steps do not wait for each other's loads. A few rows take many trees at once. Many rows take one, which then stays in the cache.
 */
final class Descent {
    private static final int LANES = 400;

    /** Past the depth of a balanced tree, finished lanes are dropped after every this many levels. */
    private static final int LEVELS_BETWEEN_DROPS = 4;

    /** A whole tree is prefetched unless it has more nodes than this for each row of the block. */
    private static final int FETCHED_FOR_A_ROW = 32;

    /**
     * A forest of up to this many nodes fits the second-level cache, and its blocks of keys are then sized for the
     * first level. A larger forest's blocks are sized for part of the second.
     */
    private static final int SMALL_FOREST_NODES = 1 << 16;

    private static final int FEW_KEYS = 1 << 12;
    private static final int MANY_KEYS = 3 << 14;

    private final Forest forest;
    private final ForestKeys splits;
    private final HostMatrix rows;
    private final int nodesOfTree;
    private final int block;
    private final int treesAtOnce;
    private final int[] keys;
    private final double[] totals;

    /** For each lane: its node, and where its row's keys start. */
    private final int[] at;

    private final int[] firstKeys;

    /** The lanes that have not reached a leaf. */
    private int[] walking;

    /** The current node of each lane in {@link #walking}. */
    private int[] nodes;

    /** The sum of the prefetching loads. It is stored only so that the JIT does not remove them. */
    @SuppressWarnings("unused")
    private long fetched;

    Descent(Forest forest, ForestKeys splits, HostMatrix rows, int count) {
        this.forest = forest;
        this.splits = splits;
        this.rows = rows;
        nodesOfTree = forest.thresholds.length / Math.max(forest.treeCount(), 1);
        int mostKeys = forest.thresholds.length <= SMALL_FOREST_NODES ? FEW_KEYS : MANY_KEYS;
        block = Math.clamp(mostKeys / (splits.keysOfRow() + 2L * forest.outputs), 1, count);
        treesAtOnce = Math.clamp(LANES / block, 1, Math.max(forest.treeCount(), 1));
        keys = new int[block * splits.keysOfRow()];
        totals = new double[block * forest.outputs];
        at = new int[block * treesAtOnce];
        firstKeys = new int[at.length];
    }

    /** Stores the totals of a range of rows. */
    void run(long from, long to, MemorySegment target) {
        for (long first = from; first < to; first += block) {
            int size = (int) Math.min(block, to - first);
            for (int row = 0; row < size; row++) {
                splits.read(rows, first + row, keys, row * splits.keysOfRow());
            }
            Arrays.fill(totals, forest.aggregate.identity);
            for (int tree = 0; tree < forest.treeCount(); tree += treesAtOnce) {
                int trees = Math.min(treesAtOnce, forest.treeCount() - tree);
                if (trees == 1 && nodesOfTree < size * FETCHED_FOR_A_ROW) {
                    fetched += splits.fetch(tree);
                }
                descend(size * trees, start(size, tree, trees));
                if (trees == 1 && !forest.hasLinearLeaves) {
                    takeWeightsOfTree(size, tree);
                } else {
                    for (int row = 0; row < size; row++) {
                        takeWeights(first + row, row, tree, trees);
                    }
                }
            }
            for (int k = 0; k < size * forest.outputs; k++) {
                target.setAtIndex(
                        JAVA_DOUBLE, first * forest.outputs + k, Double.isNaN(totals[k]) ? Double.NaN : totals[k]);
            }
        }
    }

    /** Puts the lanes at their roots, row after row, and gives the greatest depth. */
    private int start(int size, int firstTree, int trees) {
        int depth = 0;
        for (int tree = 0; tree < trees; tree++) {
            depth = Math.max(depth, forest.tree(firstTree + tree, Forest.DEPTH));
            at[tree] = forest.tree(firstTree + tree, Forest.ROOT);
            firstKeys[tree] = 0;
        }
        for (int lane = trees; lane < size * trees; lane++) {
            at[lane] = at[lane - trees];
            firstKeys[lane] = firstKeys[lane - trees] + splits.keysOfRow();
        }
        return depth;
    }

    private void descend(int lanes, int depth) {
        int balanced = Integer.SIZE - Integer.numberOfLeadingZeros(nodesOfTree);
        int together = depth < balanced + LEVELS_BETWEEN_DROPS ? depth : balanced;
        step(at, lanes, together);
        if (depth > together) {
            if (walking == null) {
                walking = new int[at.length];
                nodes = new int[at.length];
            }
            for (int lane = 0; lane < lanes; lane++) {
                walking[lane] = lane;
            }
            System.arraycopy(at, 0, nodes, 0, lanes);
            for (int left = dropFinished(lanes); left > 0; left = dropFinished(left)) {
                step(nodes, left, LEVELS_BETWEEN_DROPS);
            }
        }
    }

    private void step(int[] current, int lanes, int levels) {
        for (int level = 0; level < levels; level++) {
            splits.step(current, keys, firstKeys, lanes);
        }
    }

    /**
     * Records each walking lane's node, removes the lanes that are at a leaf from the list, and returns how many
     * remain.
     */
    private int dropFinished(int count) {
        int left = 0;
        for (int k = 0; k < count; k++) {
            int node = nodes[k];
            int lane = walking[k];
            at[lane] = node;
            nodes[left] = node;
            walking[left] = lane;
            firstKeys[left] = firstKeys[k];
            left += splits.goesOn(node);
        }
        return left;
    }

    private void takeWeightsOfTree(int size, int tree) {
        for (int row = 0; row < size; row++) {
            at[row] = splits.firstWeight(at[row]);
        }
        for (int k = 0; k < forest.tree(tree, Forest.WIDTH); k++) {
            takeColumn(size, k, forest.tree(tree, Forest.FIRST_OUTPUT) + k);
        }
    }

    private void takeColumn(int size, int weight, int output) {
        for (int row = 0, index = output; row < size; row++, index += forest.outputs) {
            totals[index] = forest.aggregate.apply(totals[index], forest.weights[at[row] + weight]);
        }
    }

    /** The total of the output that was last added to stays in a register, since most forests have only one. */
    private void takeWeights(long row, int rowOfBlock, int firstTree, int trees) {
        int first = rowOfBlock * forest.outputs;
        int held = first;
        double total = totals[held];
        for (int tree = 0; tree < trees; tree++) {
            int leaf = at[rowOfBlock * trees + tree];
            for (int k = 0; k < forest.tree(firstTree + tree, Forest.WIDTH); k++) {
                int output = first + forest.tree(firstTree + tree, Forest.FIRST_OUTPUT) + k;
                if (output != held) {
                    totals[held] = total;
                    held = output;
                    total = totals[held];
                }
                total = forest.aggregate.apply(total, weight(row, leaf, k));
            }
        }
        totals[held] = total;
    }

    private double weight(long row, int leaf, int k) {
        return forest.hasLinearLeaves && forest.list(leaf) != 0
                ? forest.linearWeight(leaf, feature -> rows.value(row, feature))
                : forest.weights[splits.firstWeight(leaf) + k];
    }
}
