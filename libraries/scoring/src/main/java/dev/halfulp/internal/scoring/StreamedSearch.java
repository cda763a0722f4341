package dev.halfulp.internal.scoring;

import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.spi.Selection;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The best rows for each query among all the segments so far, of which it keeps only the hits.
 *
 * @param <I> what a row is known by
 */
public final class StreamedSearch<I> {
    /** The heap that a hit takes, and an estimate of what its id takes. */
    private static final int HIT_BYTES = 16;

    private static final int ID_BYTES = 64;

    /** The most hits that one scan selects, unless k is larger. They take several times the memory of those that are kept. */
    private static final int SELECTED_HITS = 1 << 17;

    /** The int8 copy of a segment is used once, and pays for itself from about this many queries on. */
    private static final int QUERIES_FOR_A_COPY = 256;

    /** One query's hits, best first. A rank is as {@link Selection.Hit} has it. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Best(int[] ranks, long[] rows, Object[] ids) {
        Best(int count) {
            this(new int[count], new long[count], new Object[count]);
        }
    }

    private final RowFormat format;
    private final float[] queries;
    private final int k;
    private final Comparator<? super I> ties;
    private final Best[] best;
    private long searched;

    /**
     * Starts a search.
     *
     * @param ties orders the ids of rows with equal scores in different segments. Where it finds them equal, and within a segment,
     *     the earlier row wins
     */
    public StreamedSearch(RowFormat format, float[] queries, int k, Comparator<? super I> ties) {
        this.format = format;
        this.queries = queries;
        this.k = k;
        this.ties = ties;
        best = new Best[queries.length / format.dimension()];
        Arrays.fill(best, new Best(0));
    }

    /** Refuses a search of some rows whose hits would take more than half the heap. */
    public void requireRoom(long rows, boolean withIds) {
        long hits = best.length * Math.min(k, rows);
        double bytes = (double) hits * HIT_BYTES + (withIds ? (double) Math.min(hits, rows) * ID_BYTES : 0);
        long heap = Runtime.getRuntime().maxMemory();
        if (bytes > heap / 2.0) {
            throw new IllegalArgumentException(
                    Math.min(k, rows) + " hits for each of " + best.length + " queries would take "
                            + (long) (bytes / 1e6) + " MB, over half the heap of " + heap / 1_000_000
                            + " MB; ask for fewer hits, split the queries, or raise the JVM's -Xmx");
        }
    }

    /**
     * Searches the rows of a full segment.
     *
     * @param ids one for each row, or none
     */
    public void take(Segment segment, List<? extends I> ids) {
        int rows = segment.capacity();
        searched += rows;
        requireRoom(searched, !ids.isEmpty());
        var engine = Internals.engine(segment.rows().device());
        if (best.length >= QUERIES_FOR_A_COPY && engine.backend().prefilters(rows, rows, (int) format.paddedBytes())) {
            segment.copy().extend(segment, format, rows);
        }
        int batch = Math.clamp(SELECTED_HITS / Math.min(k, rows), 1, format.queryBatch());
        for (int first = 0; first < best.length; first += batch) {
            int count = Math.min(batch, best.length - first);
            float[] some = format.queries(queries, first, count);
            List<Selection> found = IntStream.range(first, first + count)
                    .mapToObj(this::selection)
                    .toList();
            engine.runBatch(() -> segment.scan(format, null, rows, some, found));
            for (int query = 0; query < count; query++) {
                merge(first + query, found.get(query).bestFirst(), segment.firstId(), ids);
            }
        }
    }

    /** An empty selection that takes no score below the query's k-th best. */
    private Selection selection(int query) {
        if (count(query) < k) {
            return new Selection(k);
        }
        return new Selection(k, hit(query, k - 1).score());
    }

    private void merge(int query, List<Selection.Hit> fresh, long firstRow, List<? extends I> ids) {
        if (fresh.isEmpty()) {
            return;
        }
        Best old = best[query];
        var merged = new Best((int) Math.min(k, (long) old.ranks.length + fresh.size()));
        for (int at = 0, kept = 0; at < merged.ranks.length; at++) {
            Selection.Hit hit = at - kept < fresh.size() ? fresh.get(at - kept) : null;
            I id = hit == null || ids.isEmpty() ? null : ids.get((int) (hit.id() - firstRow));
            boolean enters = hit != null
                    && (kept == old.ranks.length
                            || hit.rank() > old.ranks[kept]
                            || (hit.rank() == old.ranks[kept] && ties.compare(id, id(query, kept)) < 0));
            merged.ranks[at] = enters ? hit.rank() : old.ranks[kept];
            merged.rows[at] = enters ? hit.id() : old.rows[kept];
            merged.ids[at] = enters ? id : old.ids[kept];
            kept += enters ? 0 : 1;
        }
        best[query] = merged;
    }

    public int queries() {
        return best.length;
    }

    /** The number of hits that a query has. */
    public int count(int query) {
        return best[query].ranks.length;
    }

    /** The number of a hit's row. */
    public long row(int query, int rank) {
        return best[query].rows[rank];
    }

    /** A hit's id, or null if its segment had none. */
    @SuppressWarnings("unchecked") // Only ids are stored there.
    public I id(int query, int rank) {
        return (I) best[query].ids[rank];
    }

    /** A scan negates distances, so that larger is always better. */
    public float score(int query, int rank) {
        float score = hit(query, rank).score();
        return format.distances() ? 0 - score : score;
    }

    private Selection.Hit hit(int query, int rank) {
        return new Selection.Hit(best[query].ranks[rank], row(query, rank));
    }
}
