package dev.halfulp.internal.cpu.schedule;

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
 * it, and an f64 the number of thresholds below it. A row has two keys for each feature that is tested, which differ only if it
 * is missing: one that then goes left at every split, and one that goes right.
 */
final class ForestKeys {
    /** For each node, the greatest key that goes left, and in the low half which of a row's keys it tests. */
    final long[] tests;

    /** For each node, its left child. */
    final int[] lefts;

    private final Type type;
    private final int[] tested;
    private final double[] sorted;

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
        tests = new long[count];
        lefts = new int[count];
        for (int node = 0; node < count; node++) {
            int feature = forest.nodes[node * Forest.FIELDS + Forest.FEATURE];
            places.putIfAbsent(feature, places.size());
            lefts[node] = forest.nodes[node * Forest.FIELDS + Forest.LEFT];
            double threshold = forest.thresholds[node];
            long greatest =
                    Double.isNaN(threshold) ? Integer.MIN_VALUE : key(type == Type.F32 ? floor(threshold) : threshold);
            tests[node] = (greatest << Integer.SIZE)
                    | (2L * places.get(feature) + forest.nodes[node * Forest.FIELDS + Forest.MISSING]);
        }
        tested = new int[places.size()];
        places.forEach((feature, place) -> tested[place] = feature);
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
        return 2 * tested.length;
    }

    /** Writes the keys of the row that starts at an element. */
    void read(MemorySegment rows, long start, int[] keys, int at) {
        for (int k = 0; k < tested.length; k++) {
            double value = type == Type.F32
                    ? rows.getAtIndex(JAVA_FLOAT, start + tested[k])
                    : rows.getAtIndex(JAVA_DOUBLE, start + tested[k]);
            int key = key(value);
            keys[at + 2 * k] = Double.isNaN(value) ? Integer.MIN_VALUE : key;
            keys[at + 2 * k + 1] = Double.isNaN(value) ? Integer.MAX_VALUE : key;
        }
    }
}
