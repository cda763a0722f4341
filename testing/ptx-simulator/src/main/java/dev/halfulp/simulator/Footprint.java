package dev.halfulp.simulator;

import java.util.HashMap;
import java.util.Map;

/** What one step on a stream has touched: for each allocation, the span that it has read and the span that it has written. */
final class Footprint {
    private final Map<Long, long[]> read = new HashMap<>();
    private final Map<Long, long[]> written = new HashMap<>();

    void add(long allocation, long from, long to, boolean writes) {
        long[] span = (writes ? written : read).computeIfAbsent(allocation, _ -> new long[] {from, to});
        span[0] = Math.min(span[0], from);
        span[1] = Math.max(span[1], to);
    }

    /** Whether the order of the two steps matters. */
    boolean conflictsWith(Footprint other) {
        return overlap(written, other.written) || overlap(written, other.read) || overlap(read, other.written);
    }

    private static boolean overlap(Map<Long, long[]> some, Map<Long, long[]> others) {
        return some.entrySet().stream().anyMatch(span -> {
            long[] other = others.get(span.getKey());
            return other != null && Math.max(span.getValue()[0], other[0]) < Math.min(span.getValue()[1], other[1]);
        });
    }
}
