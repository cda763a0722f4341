package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.cpu.loop.TreeLoop;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import java.util.Arrays;
import java.util.HashMap;

/**
 * A forest's splits as tests of ints, so that a step at a threshold is a subtraction and has no branch. An f32 becomes the int that
 * orders it, an f64 the number of thresholds below it, and a category its own number. A row has a key for each way in which a feature
 * is tested. A missing value becomes a key that goes left at every split, or one that goes right. Leaves test key 0, which always
 * goes left.
 */
final class ForestKeys {
    /** A way of testing a feature is encoded as the feature's number, shifted left past these two flags. */
    private static final int MISSING_GOES_RIGHT = 1;

    private static final int IN_SET = 2;
    private static final int FLAGS = 2;

    private final Forest forest;
    private final Type type;

    /**
     * One long for each node. The upper half holds the greatest key that goes left, or the start of a split's set, or
     * the start of a leaf's weights. The lower half holds the index of the key to test and, in the packed form, the
     * left child above that. Even a deep tree then fits in the first-level cache.
     */
    private final long[] nodes;

    private final boolean packed;
    private final int keyBits;
    private final int keyMask;
    private final double[] sorted;

    /** How each of a row's keys is tested. */
    private final long[] ways;

    ForestKeys(Forest forest, Type type) {
        this.forest = forest;
        this.type = type;
        var places = new HashMap<Long, Integer>();
        sorted = type == Type.F32 ? null : Cuts.distinct(forest.thresholds.clone());
        nodes = new long[forest.thresholds.length];
        for (int node = 0; node < nodes.length; node++) {
            int key = forest.isLeaf(node) ? 0 : places.computeIfAbsent(way(node), _ -> places.size() + 1);
            nodes[node] = (long) test(node) << Integer.SIZE | key;
        }
        ways = new long[places.size() + 1];
        places.forEach((way, place) -> ways[place] = way);
        keyBits = Integer.SIZE - Integer.numberOfLeadingZeros(places.size());
        keyMask = (1 << keyBits) - 1;
        packed = !forest.hasSets && keyBits <= Integer.numberOfLeadingZeros(nodes.length);
        for (int node = 0; packed && node < nodes.length; node++) {
            nodes[node] |= (long) forest.node(node, Forest.LEFT) << keyBits;
        }
    }

    private long way(int split) {
        return (long) forest.node(split, Forest.FEATURE) << FLAGS
                | (forest.list(split) != 0 ? IN_SET : 0)
                | (forest.missingGoesLeft(split) ? 0 : MISSING_GOES_RIGHT);
    }

    private int test(int node) {
        if (forest.isLeaf(node)) {
            return forest.node(node, Forest.VALUE);
        } else if (forest.list(node) != 0) {
            return forest.list(node);
        }
        double threshold =
                type == Type.F32 ? Float.intBitsToFloat(forest.node(node, Forest.VALUE)) : forest.thresholds[node];
        return Double.isNaN(threshold) ? Integer.MIN_VALUE : key(threshold);
    }

    private int key(double value) {
        if (type == Type.F32) {
            return OrderKeys.key((float) value + 0f);
        }
        int found = Arrays.binarySearch(sorted, value + 0.0);
        return found < 0 ? ~found : found;
    }

    int keysOfRow() {
        return ways.length;
    }

    /** Moves each lane down one level. The keys of a lane's row start at {@code keys[firstKeys[lane]]}. */
    void step(int[] current, int[] keys, int[] firstKeys, int lanes) {
        if (packed) {
            stepPacked(current, keys, firstKeys, lanes);
            return;
        }
        for (int lane = 0; lane < lanes; lane++) {
            long node = nodes[current[lane]];
            int key = keys[firstKeys[lane] + (int) node];
            int turn = (ways[(int) node] & IN_SET) == 0
                    ? turn(node, key)
                    : key == Integer.MIN_VALUE || forest.contains((int) (node >> Integer.SIZE), key) ? 0 : 1;
            current[lane] = forest.node(current[lane], Forest.LEFT) + turn;
        }
    }

    private void stepPacked(int[] current, int[] keys, int[] firstKeys, int lanes) {
        for (int lane = 0; lane < lanes; lane++) {
            long node = nodes[current[lane]];
            current[lane] = ((int) node >>> keyBits) + turn(node, keys[firstKeys[lane] + ((int) node & keyMask)]);
        }
    }

    private static int turn(long node, int key) {
        return (int) (((node >> Integer.SIZE) - key) >>> (Long.SIZE - 1));
    }

    /** 1 for a split, and 0 for a leaf. */
    int goesOn(int node) {
        return -((int) nodes[node] & keyMask) >>> (Integer.SIZE - 1);
    }

    int firstWeight(int leaf) {
        return (int) (nodes[leaf] >> Integer.SIZE);
    }

    /** Reads a tree in order, which brings it into the cache much faster than the misses of a walk do. Its result must be kept. */
    long fetch(int tree) {
        int end = tree + 1 < forest.treeCount() ? forest.tree(tree + 1, Forest.ROOT) : nodes.length;
        long sum = 0;
        for (int node = forest.tree(tree, Forest.ROOT); node < end; node += TreeLoop.LINE / Long.BYTES) {
            sum += nodes[node];
        }
        return sum;
    }

    /** Writes the keys of a row. */
    void read(HostMatrix rows, long row, int[] keys, int at) {
        keys[at] = Integer.MIN_VALUE;
        for (int k = 1; k < ways.length; k++) {
            double value = rows.value(row, (int) (ways[k] >> FLAGS));
            if (Double.isNaN(value)) {
                keys[at + k] = (ways[k] & MISSING_GOES_RIGHT) == 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
            } else if ((ways[k] & IN_SET) != 0) {
                keys[at + k] = value >= 0 && (int) value == value ? (int) value : Integer.MAX_VALUE;
            } else {
                keys[at + k] = key(value);
            }
        }
    }
}
