package dev.halfulp.internal.cli;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.scoring.Segment;
import dev.halfulp.internal.spi.Selection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The best rows for each query among all the chunks so far. Only the ids of those rows are kept. */
final class StreamedSearch {
    /** One hit, with its id as text. */
    record Found(String id, float score) {}

    private final Device device;
    private final RowFormat format;
    private final float[] queries;
    private final List<Selection> best;
    private final Map<Long, String> ids = new HashMap<>();

    StreamedSearch(Device device, RowFormat format, float[] queries, int k) {
        this.device = device;
        this.format = format;
        this.queries = queries;
        best = Stream.generate(() -> new Selection(k))
                .limit(queries.length / format.dimension())
                .toList();
    }

    /** Whether the hits have the base's own ids, and not the numbers of its rows. */
    boolean hasIds() {
        return !ids.isEmpty();
    }

    /** Searches the next rows, frees them, and gives their number. */
    int take(Base.Chunk chunk) {
        int count = chunk.segment().capacity();
        List<String> rowIds = chunk.ids();
        long first = chunk.segment().firstId();
        try (Segment segment = chunk.segment()) {
            Internals.engine(device).runBatch(() -> scan(segment));
        }
        if (!rowIds.isEmpty()) {
            Set<Long> kept = best.stream()
                    .flatMap(selection -> selection.bestFirst().stream())
                    .map(Selection.Hit::id)
                    .collect(Collectors.toSet());
            ids.keySet().retainAll(kept);
            kept.stream().filter(id -> id >= first).forEach(id -> ids.put(id, rowIds.get((int) (id - first))));
        }
        return count;
    }

    private void scan(Segment segment) {
        for (int first = 0; first < best.size(); first += format.queryBatch()) {
            List<Selection> some = best.subList(first, Math.min(first + format.queryBatch(), best.size()));
            segment.scan(format, null, segment.capacity(), format.queries(queries, first, some.size()), some);
        }
    }

    int queries() {
        return best.size();
    }

    /** A scan negates distances, so that larger is always better. */
    List<Found> bestFirst(int query) {
        return best.get(query).bestFirst().stream()
                .map(hit -> new Found(
                        ids.getOrDefault(hit.id(), Long.toString(hit.id())),
                        format.distances() ? 0 - hit.score() : hit.score()))
                .toList();
    }
}
