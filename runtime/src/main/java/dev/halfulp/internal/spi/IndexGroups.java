package dev.halfulp.internal.spi;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Sorts a scatter's elements by index, so that one thread can take all those of an index in their order. */
public final class IndexGroups {
    private IndexGroups() {}

    /**
     * The positions of the indices, sorted by index and then by position, followed by where each distinct index starts
     * among them and by their count. It is empty if no index is repeated.
     */
    public static int[] of(long[] indices) {
        long[] sorted = indices.clone();
        Arrays.sort(sorted);
        int[] starts = IntStream.rangeClosed(0, sorted.length)
                .filter(i -> i == 0 || i == sorted.length || sorted[i] != sorted[i - 1])
                .toArray();
        if (starts.length > indices.length) {
            return new int[0];
        }
        long[] distinct = Arrays.stream(starts, 0, starts.length - 1)
                .mapToLong(start -> sorted[start])
                .toArray();
        var grouping = new int[indices.length + starts.length];
        System.arraycopy(starts, 0, grouping, indices.length, starts.length);
        for (int position = 0; position < indices.length; position++) {
            grouping[starts[Arrays.binarySearch(distinct, indices[position])]++] = position;
        }
        return grouping;
    }
}
