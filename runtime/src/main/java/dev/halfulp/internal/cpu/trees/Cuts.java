package dev.halfulp.internal.cpu.trees;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.halfulp.internal.cpu.loop.TreeLoop;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The thresholds that one feature is compared with. Each has a line, in ascending order. A line for the values above them all
 * follows, and then one for missing values.
 */
final class Cuts {
    private static final int EXTRA_LINES = 2;

    private final int feature;
    private final double[] sorted;
    private final int firstLine;

    Cuts(int feature, double[] thresholds, int firstLine) {
        this.feature = feature;
        this.sorted = distinct(thresholds);
        this.firstLine = firstLine;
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

    /**
     * Sets the bit of each of a block's rows in the line of its value. Row r has bit r / 64 of byte r % 64.
     *
     * @param values room for the block's values
     * @param ranks room for as many ints
     */
    void mark(Rows rows, long first, int size, MemorySegment lines, double[] values, int[] ranks) {
        for (int row = 0; row < size; row++) {
            values[row] = rows.value(first + row, feature);
        }
        Arrays.fill(ranks, 0, size, 0);
        for (int left = sorted.length + 1; left > 1; left -= left / 2) {
            halve(values, ranks, size, left / 2);
        }
        for (int row = 0; row < size; row++) {
            int line = Double.isFinite(values[row]) ? firstLine + ranks[row] : line(values[row]);
            long at = (long) line * TreeLoop.LINE + row % TreeLoop.LINE;
            lines.set(JAVA_BYTE, at, (byte) (lines.get(JAVA_BYTE, at) | 1 << (row / TreeLoop.LINE)));
        }
    }

    /** A step of a binary search for each row. It takes the sign of a difference for a branch, so it holds for finite values. */
    private void halve(double[] values, int[] ranks, int size, int half) {
        for (int row = 0; row < size; row++) {
            long difference = Double.doubleToRawLongBits(sorted[ranks[row] + half - 1] - values[row]);
            ranks[row] += half & (int) (difference >> (Long.SIZE - 1));
        }
    }
}
