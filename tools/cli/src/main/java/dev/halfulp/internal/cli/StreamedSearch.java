package dev.halfulp.internal.cli;

import dev.halfulp.internal.spi.Selection;
import dev.halfulp.scoring.Hits;
import dev.halfulp.scoring.Metric;
import dev.halfulp.scoring.VectorIndex;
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

    private final float[] queries;
    private final Metric metric;
    private final int k;
    private final List<Selection> best;
    private final Map<Long, String> ids = new HashMap<>();
    private long rows;

    StreamedSearch(float[] queries, int dimension, Metric metric, int k) {
        this.queries = queries;
        this.metric = metric;
        this.k = k;
        best = Stream.generate(() -> new Selection(k))
                .limit(queries.length / dimension)
                .toList();
    }

    /** Searches the next rows, which have an id each or none. */
    void take(VectorIndex chunk, List<String> chunkIds) {
        Hits hits = chunk.search(queries, k);
        for (int query = 0; query < best.size(); query++) {
            for (int rank = 0; rank < hits.count(query); rank++) {
                best.get(query).offer(oriented(hits.score(query, rank)), rows + hits.id(query, rank));
            }
        }
        if (!chunkIds.isEmpty()) {
            Set<Long> kept = best.stream()
                    .flatMap(selection -> selection.bestFirst().stream())
                    .map(Selection.Hit::id)
                    .collect(Collectors.toSet());
            ids.keySet().retainAll(kept);
            kept.forEach(id -> ids.computeIfAbsent(id, _ -> chunkIds.get((int) (id - rows))));
        }
        rows += chunk.size();
    }

    int queries() {
        return best.size();
    }

    List<Found> bestFirst(int query) {
        return best.get(query).bestFirst().stream()
                .map(hit -> new Found(ids.getOrDefault(hit.id(), Long.toString(hit.id())), oriented(hit.score())))
                .toList();
    }

    /** Between a score and one for which larger is better, either way. */
    private float oriented(float score) {
        return metric == Metric.L2 ? 0 - score : score;
    }
}
