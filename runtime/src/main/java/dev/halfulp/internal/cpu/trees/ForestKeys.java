package dev.halfulp.internal.cpu.trees;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;

/**
 * A forest's splits as comparisons of ints, so that a step is a subtraction and has no branch. An f32 becomes the int that orders
 * it, and an f64 the number of thresholds below it. A row has a key for each feature that is tested, or two if the splits differ
 * in where they send a missing value: that becomes a key that goes left at every split, or one that goes right.
 */
final class ForestKeys {
    /** The ints of a node. A node is named by the position of its first. */
    static final int FIELDS = 4;

    /** In a node: the greatest key that goes left, which of a row's keys it tests, its left child, and where a leaf's weights start. */
    static final int GREATEST = 0;

    static final int KEY = 1;
    static final int LEFT = 2;
    static final int WEIGHTS = 3;

    final int[] nodes;

    private final Type type;
    private final double[] sorted;

    /** For each of a row's keys: its feature, and what it is if that is missing. */
    private final int[] features;

    private final int[] ofMissing;

    ForestKeys(Forest forest, Type type) {
        this.type = type;
        int count = forest.thresholds.length;
        var places = new HashMap<Integer, Integer>();
        sorted = type == Type.F32
                ? null
                : Arrays.stream(forest.thresholds)
                        .map(value -> value + 0.0)
                        .sorted()
                        .distinct()
                        .toArray();
        nodes = new int[count * FIELDS];
        for (int node = 0; node < count; node++) {
            int from = node * Forest.FIELDS;
            int left = forest.nodes[from + Forest.LEFT];
            double threshold = forest.thresholds[node];
            int test = 2 * forest.nodes[from + Forest.FEATURE] + forest.nodes[from + Forest.MISSING];
            nodes[node * FIELDS + GREATEST] = left == node
                    ? Integer.MAX_VALUE
                    : Double.isNaN(threshold)
                            ? Integer.MIN_VALUE
                            : key(type == Type.F32 ? floor(threshold) : threshold);
            nodes[node * FIELDS + KEY] = left == node ? 0 : places.computeIfAbsent(test, _ -> places.size());
            nodes[node * FIELDS + LEFT] = left * FIELDS;
            nodes[node * FIELDS + WEIGHTS] = forest.nodes[from + Forest.WEIGHTS];
        }
        features = new int[Math.max(places.size(), 1)];
        ofMissing = new int[features.length];
        places.forEach((test, place) -> {
            features[place] = test / 2;
            ofMissing[place] = test % 2 == 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
        });
    }

    private static float floor(double value) {
        float nearest = (float) value;
        return nearest > value ? Math.nextDown(nearest) : nearest;
    }

    private int key(double value) {
        if (type == Type.F32) {
            return OrderKeys.key((float) value + 0f);
        }
        int found = Arrays.binarySearch(sorted, value + 0.0);
        return found < 0 ? ~found : found;
    }

    int keysOfRow() {
        return features.length;
    }

    /** The node that a row goes on to. Its keys start at a position of an array. */
    int step(int node, int[] keys, int firstKey) {
        long margin = (long) nodes[node + GREATEST] - keys[firstKey + nodes[node + KEY]];
        return nodes[node + LEFT] + (int) (margin >>> (Long.SIZE - 1)) * FIELDS;
    }

    /** 1 for a split, and 0 for a leaf. */
    int goesOn(int node) {
        return -(nodes[node + LEFT] ^ node) >>> (Integer.SIZE - 1);
    }

    /** Writes the keys of the row that starts at an element. */
    void read(MemorySegment rows, long start, int[] keys, int at) {
        for (int k = 0; k < features.length; k++) {
            double value = type == Type.F32
                    ? rows.getAtIndex(JAVA_FLOAT, start + features[k])
                    : rows.getAtIndex(JAVA_DOUBLE, start + features[k]);
            keys[at + k] = Double.isNaN(value) ? ofMissing[k] : key(value);
        }
    }
}
