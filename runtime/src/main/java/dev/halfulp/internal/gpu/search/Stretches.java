package dev.halfulp.internal.gpu.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rows of some scans laid end to end, so that each has a position in the whole search, and cut into stretches that
 * are processed one at a time.
 */
final class Stretches {
    /**
     * The part of a scan that lies in one stretch.
     *
     * @param first counted from the scan's start
     * @param offset the same position, counted from the stretch's start
     */
    record Piece(int scan, int first, int count, int offset) {}

    record Stretch(int start, int count, List<Piece> pieces) {}

    /** Where each scan starts, and where the last one ends. */
    private final int[] starts;

    /** {@code lengths} has each scan's number of positions, none of which is zero. */
    Stretches(int[] lengths) {
        starts = new int[lengths.length + 1];
        for (int scan = 0; scan < lengths.length; scan++) {
            starts[scan + 1] = starts[scan] + lengths[scan];
        }
    }

    int total() {
        return starts[starts.length - 1];
    }

    int start(int scan) {
        return starts[scan];
    }

    int scanAt(int position) {
        int found = Arrays.binarySearch(starts, position);
        return found < 0 ? -found - 2 : found;
    }

    /** Cuts the positions into stretches, of which all but the last have the given length. */
    List<Stretch> cut(int length) {
        var stretches = new ArrayList<Stretch>();
        for (int start = 0; start < total(); start += length) {
            int end = Math.min(start + length, total());
            var pieces = new ArrayList<Piece>();
            for (int scan = scanAt(start); starts[scan] < end; scan++) {
                int from = Math.max(starts[scan], start);
                pieces.add(new Piece(scan, from - starts[scan], Math.min(starts[scan + 1], end) - from, from - start));
            }
            stretches.add(new Stretch(start, end - start, pieces));
        }
        return stretches;
    }
}
