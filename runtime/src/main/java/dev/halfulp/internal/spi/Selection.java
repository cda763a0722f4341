package dev.halfulp.internal.spi;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** The k best of the scores that it is offered. NaN ranks last, zeros are equal, and ties go to the lowest id. Not thread-safe. */
public final class Selection {
    /** The rank of NaN. That of every number is larger. */
    public static final int NAN_RANK = Integer.MIN_VALUE + 1;

    private static final Comparator<Hit> WORST_FIRST =
            (a, b) -> a.rank() != b.rank() ? Integer.compare(a.rank(), b.rank()) : Long.compare(b.id(), a.id());

    /** A score, as the integer that orders it, and its id. */
    public record Hit(int rank, long id) {
        public float score() {
            return rank == NAN_RANK ? Float.NaN : (float) OrderKeys.value(Type.F32, rank, true);
        }
    }

    private final int k;
    private final PriorityQueue<Hit> kept = new PriorityQueue<>(WORST_FIRST);

    /** No score below this can be among the best. */
    private float floor;

    public Selection(int k) {
        this(k, Float.NaN);
    }

    /** A selection that takes no score below a floor. */
    public Selection(int k, float floor) {
        this.k = k;
        this.floor = floor;
    }

    /** An empty selection for scores that will join this one, which takes none that could not enter here. */
    public Selection fork() {
        return new Selection(k, floor);
    }

    public int k() {
        return k;
    }

    public void offer(float score, long id) {
        if (score < floor) {
            return;
        }
        offer(new Hit(Float.isNaN(score) ? NAN_RANK : OrderKeys.key(score + 0f), id));
    }

    public void offer(Hit hit) {
        if (kept.size() == k) {
            if (WORST_FIRST.compare(hit, kept.element()) <= 0) {
                return;
            }
            kept.remove();
        }
        kept.add(hit);
        floor = kept.size() == k ? kept.element().score() : floor;
    }

    /** A score below which none can be among the best, or NaN. */
    public float floor() {
        return floor;
    }

    public List<Hit> bestFirst() {
        return kept.stream().sorted(WORST_FIRST.reversed()).toList();
    }
}
