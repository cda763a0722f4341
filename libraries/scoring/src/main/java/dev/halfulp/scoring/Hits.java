package dev.halfulp.scoring;

import dev.halfulp.internal.spi.Selection;
import java.util.List;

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
