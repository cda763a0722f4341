package dev.halfulp.internal.cpu.trees;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.halfulp.internal.cpu.loop.TreeLoop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The thresholds that one feature is compared with. Each has a line, in ascending order. A line for the values above them all
 * follows, and then one for missing values.
 */
final class Cuts {
    private static final int EXTRA_LINES = 2;

    final int feature;

    /** The binary search tree that {@link TreeLoop#MARKS_F32} follows, and its number of leaves. */
    final MemorySegment search;

    final int leaves;

    private final double[] sorted;
    private final int firstLine;

    Cuts(int feature, double[] thresholds, int firstLine, Arena arena) {
        this.feature = feature;
        this.sorted = distinct(thresholds);
        this.firstLine = firstLine;
        leaves = Integer.highestOneBit(sorted.length + 1) * 2;
        search = arena.allocate(JAVA_LONG, 2L * leaves);
        for (int rank = 0; rank < leaves; rank++) {
            // The leaves are in descending order. The node between two is their lowest common ancestor.
            int leaf = 2 * leaves - 1 - rank;
            search.setAtIndex(JAVA_LONG, leaf, (long) line(least(rank)) * TreeLoop.LINE);
            if (rank > 0) {
                search.setAtIndex(JAVA_DOUBLE, leaf >> (Integer.numberOfTrailingZeros(rank) + 1), least(rank));
            }
        }
    }

    /**
     * The least value that reaches a leaf of the search tree. The first leaf is for NaN, the only value that is not at
     * least negative infinity.
     */
    private double least(int rank) {
        if (rank < 2) {
            return rank == 0 ? Double.NaN : Double.NEGATIVE_INFINITY;
        }
        return rank - 2 < sorted.length ? Math.nextUp(sorted[rank - 2]) : Double.POSITIVE_INFINITY;
    }

    /** Sorts in place, and gives a copy without repeats, NaN or a negative zero. */
    static double[] distinct(double[] values) {
        Arrays.sort(values);
        int count = 0;
        for (double value : values) {
            if (!Double.isNaN(value) && (count == 0 || value != values[count - 1])) {
                values[count++] = value + 0.0;
            }
        }
        return Arrays.copyOf(values, count);
    }

    int count() {
        return sorted.length;
    }

    int firstLine() {
        return firstLine;
    }

    int endLine() {
        return firstLine + sorted.length + EXTRA_LINES;
    }

    int missingLine() {
        return endLine() - 1;
    }

    /** The line of the first threshold that a value is at most. */
    int line(double value) {
        if (Double.isNaN(value)) {
            return missingLine();
        }
        int found = Arrays.binarySearch(sorted, value + 0.0);
        return firstLine + (found < 0 ? ~found : found);
    }
}
