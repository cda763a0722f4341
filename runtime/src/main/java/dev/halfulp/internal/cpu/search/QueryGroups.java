package dev.halfulp.internal.cpu.search;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.internal.cpu.loop.BoundLoops;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.prefilter.CodedQuery;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.internal.spi.Scan;
import java.lang.foreign.MemorySegment;

/** A scan's queries in native memory for a {@link Prefilter}: as floats, and coded in the groups that {@link BoundLoops} take. */
final class QueryGroups {
    final MemorySegment memory;

    /** The queries in each group but the last. */
    final int width;

    private final int count;
    private final int stride;
    private final int wordsOfQuery;

    QueryGroups(Scan scan, BoundLoops bounds, SharedLoops loops, Scratch scratch) {
        count = scan.queryCount();
        stride = scan.stride();
        width = Math.ceilDiv(count, Math.ceilDiv(count, bounds.mostQueries()));
        wordsOfQuery = BoundLoops.HEADER + stride / Integer.BYTES;
        memory = scratch.area(Scratch.Area.CODED, coded(count));
        MemorySegment.copy(scan.queries(), 0, memory, JAVA_FLOAT, 0, count * stride);
        var coder = new QueryCoder(scan.codes().centre(), scan.distances(), bounds.levels(), loops, scratch);
        for (int first = 0; first < count; first += width) {
            var group = new int[width(first) * wordsOfQuery];
            for (int k = 0; k < width(first); k++) {
                pack(coder.code(scan.queries(), first + k), k, width(first), group);
            }
            MemorySegment.copy(group, 0, memory, JAVA_INT, coded(first), group.length);
        }
    }

    private static void pack(CodedQuery query, int place, int width, int[] group) {
        for (int k = 0; k < CodedQuery.WEIGHTS; k++) {
            group[place * BoundLoops.HEADER + k] = Float.floatToRawIntBits(query.upper()[k]);
        }
        group[place * BoundLoops.HEADER + CodedQuery.WEIGHTS] = -Codes.BIAS * query.sum();
        for (int word = 0; word < query.words().length; word++) {
            group[(BoundLoops.HEADER + word) * width + place] = query.words()[word];
        }
    }

    /** The queries in the group that starts with one. */
    int width(int first) {
        return Math.min(width, count - first);
    }

    /** In bytes: where a query's floats start. */
    long floats(int query) {
        return (long) query * stride * Float.BYTES;
    }

    /** In bytes: where the group that starts with a query does. */
    long coded(int first) {
        return floats(count) + (long) first * wordsOfQuery * Integer.BYTES;
    }
}
