package dev.halfulp.internal.report;

import java.util.Arrays;

/**
 * A figure that varies from one repetition to the next, such as a time. As a cell of a {@link Section}, it is shown with
 * its spread.
 *
 * @param spread half the distance from the 10th to the 90th percentile of the repetitions, as a fraction of the value.
 *     With under ten repetitions, those percentiles are the least and the greatest. It is NaN for a single repetition.
 */
public record Measurement(double value, double spread) {
    /** A figure whose spread is larger says little. */
    private static final double NOISY = 0.25;

    /** The median of some repetitions. */
    public static Measurement of(double... repetitions) {
        double[] sorted = Arrays.stream(repetitions).sorted().toArray();
        double median = sorted[sorted.length / 2];
        int tenth = sorted.length / 10;
        double distance = sorted[sorted.length - 1 - tenth] - sorted[tenth];
        return new Measurement(median, sorted.length == 1 ? Double.NaN : distance == 0 ? 0 : distance / 2 / median);
    }

    boolean isNoisy() {
        return spread > NOISY;
    }

    /** The figure in another unit. */
    public Measurement over(double divisor) {
        return new Measurement(value / divisor, spread);
    }

    /** A ratio, whose spread is that of two figures that vary independently. */
    public Measurement over(Measurement divisor) {
        return new Measurement(value / divisor.value, Math.hypot(spread, divisor.spread));
    }
}
