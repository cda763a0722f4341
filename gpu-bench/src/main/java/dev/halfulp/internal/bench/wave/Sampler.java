package dev.halfulp.internal.bench.wave;

import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;

/** Repeats a measurement, in samples that grow, until its mean has settled or its time is up. */
final class Sampler {
    private static final double GROWTH = 1.4;
    private static final int MIN_SAMPLES = 4;
    private static final long MIN_NANOS = 500_000;
    private static final double SETTLED = 1e-4;

    final DoubleSummaryStatistics values = new DoubleSummaryStatistics();
    private double sumOfSquares;

    /** {@code measurement} takes the number of an iteration, and measures it. */
    Sampler(LongToDoubleFunction measurement, long maxNanos) {
        long start = System.nanoTime();
        double iterations = 1;
        for (int samples = 1; ; samples++, iterations = Math.ceil(iterations * GROWTH)) {
            double before = values.getAverage();
            for (int k = 0; k < iterations; k++) {
                double value = measurement.applyAsDouble(values.getCount());
                values.accept(value);
                sumOfSquares += value * value;
                if (System.nanoTime() - start >= maxNanos) {
                    return;
                }
            }
            boolean settled = Math.abs(values.getAverage() - before) <= SETTLED * before;
            if (settled && samples >= MIN_SAMPLES && System.nanoTime() - start >= MIN_NANOS) {
                return;
            }
        }
    }

    double standardDeviation() {
        return Math.sqrt(Math.max(sumOfSquares / values.getCount() - values.getAverage() * values.getAverage(), 0));
    }

    /** Why the mean should not be trusted, if there is a reason. */
    Optional<String> doubt() {
        if (values.getCount() < MIN_SAMPLES) {
            return Optional.of(values.getCount() == 1 ? "one sample" : "few samples");
        }
        return values.getAverage() > 2 * values.getMin()
                ? Optional.of("noisy: the mean is over twice the minimum")
                : Optional.empty();
    }
}
