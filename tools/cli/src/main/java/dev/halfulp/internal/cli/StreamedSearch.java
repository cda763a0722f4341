package dev.halfulp.internal.cli;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.formats.Rows;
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

    /** Rows on the device, which have an id each or none. The end of the file has no segment. */
    record Chunk(Segment segment, List<String> ids) {
        int count() {
            return segment == null ? 0 : segment.capacity();
        }
    }

    private final Device device;
    private final RowFormat format;
    private final float[] queries;
    private final List<Selection> best;
    private final Map<Long, String> ids = new HashMap<>();
    private long loaded;

    StreamedSearch(Device device, RowFormat format, float[] queries, int k) {
        this.device = device;
        this.format = format;
        this.queries = queries;
        best = Stream.generate(() -> new Selection(k))
                .limit(queries.length / format.dimension())
                .toList();
    }

    /** Puts the next rows, which are of f32, on the device. One thread may do this while another searches earlier rows. */
    Chunk load(Rows rows) {
        if (rows.count() == 0) {
            return new Chunk(null, List.of());
        }
        List<String> rowIds = rows.legibleIds();
        Segment segment =
                Segment.over(device, format, loaded, rows.values().data()).orElseGet(() -> copyOf(rows));
        loaded += rows.count();
        return new Chunk(segment, rowIds);
    }

    /** Searches a chunk, and frees it. */
    void search(Chunk chunk) {
        try (Segment segment = chunk.segment()) {
            Internals.engine(device).runBatch(() -> scan(segment));
        }
        if (!chunk.ids().isEmpty()) {
            Set<Long> kept = best.stream()
                    .flatMap(selection -> selection.bestFirst().stream())
                    .map(Selection.Hit::id)
                    .collect(Collectors.toSet());
            ids.keySet().retainAll(kept);
            kept.forEach(id -> ids.computeIfAbsent(
                    id, _ -> chunk.ids().get((int) (id - chunk.segment().firstId()))));
        }
    }

    private void scan(Segment segment) {
        for (int first = 0; first < best.size(); first += format.queryBatch()) {
            List<Selection> some = best.subList(first, Math.min(first + format.queryBatch(), best.size()));
            segment.scan(format, null, segment.capacity(), format.queries(queries, first, some.size()), some);
        }
    }

    private Segment copyOf(Rows rows) {
        float[] floats = rows.floatsFiniteIn(format.storage());
        Segment segment = Segment.allocate(device, format, loaded, rows.count());
        format.store(floats, 0, rows.count(), segment, 0);
        return segment;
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
