package dev.halfulp.internal.cpu.trees;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import java.util.Arrays;
import java.util.HashMap;

/**
 * A forest's splits as tests of ints, so that a step at a threshold is a subtraction and has no branch. An f32 becomes the int that
 * orders it, an f64 the number of thresholds below it, and a category its own number. A row has a key for each way in which a feature
 * is tested. A missing value becomes a key that goes left at every split, or one that goes right.
 */
final class ForestKeys {
    /** The ints of a node. A node is named by the position of its first. */
    static final int FIELDS = 4;

    /** In a node: the greatest key that goes left, or where its set starts. */
    private static final int TEST = 0;

    /** Which of a row's keys it tests; for a set, the complement of that. */
    private static final int KEY = 1;

    private static final int LEFT = 2;

    /** Where a leaf's weights start. */
    private static final int WEIGHTS = 3;

    /** A way of testing is a feature, shifted left past these two flags. */
    private static final int MISSING_GOES_RIGHT = 1;

    private static final int IN_SET = 2;
    private static final int FLAGS = 2;

    private final Forest forest;
    private final Type type;
    private final int[] nodes;
    private final double[] sorted;

    /** How each of a row's keys is tested. */
    private final long[] ways;

    ForestKeys(Forest forest, Type type) {
        this.forest = forest;
        this.type = type;
        var places = new HashMap<Long, Integer>();
        sorted = type == Type.F32 ? null : Cuts.distinct(forest.thresholds.clone());
        nodes = new int[forest.thresholds.length * FIELDS];
        for (int node = 0, at = 0; at < nodes.length; node++, at += FIELDS) {
            nodes[at + LEFT] = forest.node(node, Forest.LEFT) * FIELDS;
            if (forest.isLeaf(node)) {
                nodes[at + TEST] = Integer.MAX_VALUE;
                nodes[at + WEIGHTS] = forest.node(node, Forest.VALUE);
                continue;
            }
            int set = forest.list(node);
            long way = (long) forest.node(node, Forest.FEATURE) << FLAGS
                    | (set != 0 ? IN_SET : 0)
                    | (forest.missingGoesLeft(node) ? 0 : MISSING_GOES_RIGHT);
            int key = places.computeIfAbsent(way, _ -> places.size());
            double threshold =
                    type == Type.F32 ? Float.intBitsToFloat(forest.node(node, Forest.VALUE)) : forest.thresholds[node];
            nodes[at + TEST] = set != 0 ? set : Double.isNaN(threshold) ? Integer.MIN_VALUE : key(threshold);
            nodes[at + KEY] = set != 0 ? ~key : key;
        }
        ways = new long[Math.max(places.size(), 1)];
        places.forEach((way, place) -> ways[place] = way);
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

    /** The node that a row goes on to. Its keys start at a position of an array. */
    int step(int node, int[] keys, int firstKey) {
        int key = nodes[node + KEY];
        if (key < 0) {
            int category = keys[firstKey + ~key];
            boolean left = category == Integer.MIN_VALUE || forest.contains(nodes[node + TEST], category);
            return nodes[node + LEFT] + (left ? 0 : FIELDS);
        }
        long margin = (long) nodes[node + TEST] - keys[firstKey + key];
        return nodes[node + LEFT] + (int) (margin >>> (Long.SIZE - 1)) * FIELDS;
    }

    /** 1 for a split, and 0 for a leaf. */
    int goesOn(int node) {
        return -(nodes[node + LEFT] ^ node) >>> (Integer.SIZE - 1);
    }

    int firstWeight(int leaf) {
        return nodes[leaf + WEIGHTS];
    }

    /** Writes the keys of a row. */
    void read(Rows rows, long row, int[] keys, int at) {
        for (int k = 0; k < ways.length; k++) {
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
