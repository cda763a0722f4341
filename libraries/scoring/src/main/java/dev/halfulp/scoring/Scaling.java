package dev.halfulp.scoring;

/** Lucene's ways to turn a score into one that is never negative, and grows with similarity. */
public enum Scaling {
    /** {@code 1 / (1 + score)}, for {@link Metric#L2}. */
    EUCLIDEAN(Metric.L2),
    /** {@code max((1 + score) / 2, 0)}, for {@link Metric#DOT} of unit vectors. */
    DOT_PRODUCT(Metric.DOT),
    /** {@code max((1 + score) / 2, 0)}, for {@link Metric#COSINE}. */
    COSINE(Metric.COSINE),
    /** {@code 1 / (1 - score)} below 0 and {@code score + 1} above, for {@link Metric#DOT}. */
    MAXIMUM_INNER_PRODUCT(Metric.DOT);

    private final Metric metric;

    Scaling(Metric metric) {
        this.metric = metric;
    }

    /** {@return the metric whose scores this is for} */
    public Metric metric() {
        return metric;
    }

    /** {@return a score, scaled} */
    public float apply(float score) {
        return switch (this) {
            case EUCLIDEAN -> 1 / (1 + score);
            case DOT_PRODUCT, COSINE -> Math.max((1 + score) / 2, 0);
            case MAXIMUM_INNER_PRODUCT -> score < 0 ? 1 / (1 - score) : score + 1;
        };
    }
}
