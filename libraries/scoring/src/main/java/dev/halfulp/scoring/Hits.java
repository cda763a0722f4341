package dev.halfulp.scoring;

import dev.halfulp.internal.spi.Selection;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;

/** The best rows for each query, best first. NaN ranks last, and ties go to the lowest id. */
public final class Hits {
    private final Metric metric;
    private final List<List<Selection.Hit>> lists;
    private final Scaling scaling;

    Hits(Metric metric, List<List<Selection.Hit>> lists, Scaling scaling) {
        this.metric = metric;
        this.lists = lists;
        this.scaling = scaling;
    }

    /**
     * {@return the best k for each query among the hits of several indexes} If each part is a search for at least k, and its
     * offset is the number of ids in the indexes before it, these are the hits of one index of all the rows. A hit that two
     * parts have, with the same id and score, counts once.
     *
     * @param offsets what is added to the ids of each part, to keep them apart
     * @throws IllegalArgumentException if the parts differ in their metric, their scaling or their number of queries
     */
    public static Hits merge(List<Hits> parts, long[] offsets, int k) {
        requireK(k);
        if (parts.isEmpty() || offsets.length != parts.size()) {
            throw new IllegalArgumentException("merging takes at least one part and an offset for each, not "
                    + parts.size() + " and " + offsets.length);
        }
        Hits first = parts.getFirst();
        for (Hits part : parts) {
            if (part.metric != first.metric || part.scaling != first.scaling || part.queries() != first.queries()) {
                throw new IllegalArgumentException("cannot merge " + first.kind() + " with " + part.kind());
            }
        }
        return new Hits(
                first.metric,
                IntStream.range(0, first.queries())
                        .mapToObj(query -> best(parts, offsets, query, k))
                        .toList(),
                first.scaling);
    }

    private static List<Selection.Hit> best(List<Hits> parts, long[] offsets, int query, int k) {
        var all = new HashSet<Selection.Hit>();
        for (int part = 0; part < offsets.length; part++) {
            for (Selection.Hit hit : parts.get(part).lists.get(query)) {
                all.add(new Selection.Hit(hit.rank(), Math.addExact(hit.id(), offsets[part])));
            }
        }
        var best = new Selection(k);
        all.forEach(best::offer);
        return best.bestFirst();
    }

    private String kind() {
        return "the " + metric + " hits of " + queries() + " queries"
                + (scaling == null ? "" : " scaled by " + scaling);
    }

    static void requireK(int k) {
        if (k < 1) {
            throw new IllegalArgumentException("k must be at least 1, not " + k);
        }
    }

    /** {@return the number of queries} */
    public int queries() {
        return lists.size();
    }

    /** {@return how many hits a query has: k, unless there were fewer rows to choose from} */
    public int count(int query) {
        return lists.get(query).size();
    }

    /** {@return the id of a hit} */
    public long id(int query, int rank) {
        return lists.get(query).get(rank).id();
    }

    /** {@return the score of a hit} */
    public float score(int query, int rank) {
        float better = lists.get(query).get(rank).score();
        float score = metric == Metric.L2 ? 0 - better : better;
        return Float.isNaN(score) ? Float.NaN : scaling == null ? score : scaling.apply(score);
    }

    /**
     * {@return the same hits in the same order, with scaled scores}
     *
     * @throws IllegalArgumentException if the scaling is for another metric
     */
    public Hits scaled(Scaling scaling) {
        if (scaling.metric() != metric) {
            throw new IllegalArgumentException(
                    scaling + " scales the scores of " + scaling.metric() + ", not of " + metric);
        }
        return new Hits(metric, lists, scaling);
    }
}
