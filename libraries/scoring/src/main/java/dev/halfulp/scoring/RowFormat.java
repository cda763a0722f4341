package dev.halfulp.scoring;

import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Summation;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** How an index lays out its rows and queries: padded with zeros to whole rows of the 64 lanes, which changes no sum. */
record RowFormat(int dimension, DType storage, Metric metric) {
    /** For a row whose length lies between these, no sum of products with a unit vector overflows or is lost to underflow. */
    private static final double LONGEST = 0x1p127;

    private static final double SHORTEST = 0x1p-96;

    int stride() {
        return Math.ceilDiv(dimension, Summation.LANES) * Summation.LANES;
    }

    /** The number of vectors in some floats, all of which must be finite in a type. */
    int count(float[] values, DType dtype, String what) {
        if (values.length % dimension != 0) {
            throw new IllegalArgumentException(
                    values.length + " floats are no whole number of vectors of " + dimension);
        }
        int i = Internals.type(dtype).firstNotFinite(values);
        if (i >= 0) {
            throw new IllegalArgumentException(what + " " + i / dimension + " holds " + values[i] + " at position "
                    + i % dimension + ", which is not a finite " + dtype);
        }
        return values.length / dimension;
    }

    /** Writes some vectors into a segment, from a row of it on. */
    void store(float[] values, int first, int count, Segment segment, int row) {
        float[] padded = padded(values, first, count);
        MemorySegment stored = MemorySegment.ofArray(padded);
        if (storage == DType.F16) {
            var halves = new short[padded.length];
            for (int i = 0; i < padded.length; i++) {
                halves[i] = Float.floatToFloat16(padded[i]);
            }
            for (int i = 0; metric == Metric.COSINE && i < padded.length; i++) {
                padded[i] = Float.float16ToFloat(halves[i]);
            }
            stored = MemorySegment.ofArray(halves);
        }
        if (metric == Metric.COSINE) {
            segment.scales()
                    .slice(row, count)
                    .copyFrom(MemorySegment.ofArray(IntStream.range(0, count)
                            .mapToDouble(k -> bringIntoRange(padded, k))
                            .toArray()));
        }
        segment.rows().slice((long) row * stride(), padded.length).copyFrom(stored);
    }

    /** Scales a row of extreme length by a power of two, which changes no cosine. Gives the reciprocal of its length then. */
    private double bringIntoRange(float[] padded, int vector) {
        double reciprocal = reciprocalLength(padded, vector);
        if (reciprocal == 0 || (reciprocal >= 1 / LONGEST && reciprocal <= 1 / SHORTEST)) {
            return reciprocal;
        }
        float scale = reciprocal < 1 ? 0x1p-16f : 0x1p96f;
        for (int i = vector * stride(); i < (vector + 1) * stride(); i++) {
            padded[i] *= scale;
        }
        return reciprocal / scale;
    }

    /** Some queries as a scan takes them. */
    float[] queries(float[] values, int first, int count) {
        float[] padded = padded(values, first, count);
        for (int query = 0; metric == Metric.COSINE && query < count; query++) {
            double scale = reciprocalLength(padded, query);
            for (int i = query * stride(); i < (query + 1) * stride(); i++) {
                padded[i] = (float) (padded[i] * scale);
            }
        }
        return padded;
    }

    private float[] padded(float[] values, int first, int count) {
        var padded = new float[count * stride()];
        for (int k = 0; k < count; k++) {
            System.arraycopy(values, (first + k) * dimension, padded, k * stride(), dimension);
        }
        return padded;
    }

    /** In f64, where no square of a float overflows or underflows. It is 0 for a zero vector. */
    private double reciprocalLength(float[] padded, int vector) {
        double sum = 0;
        for (int i = vector * stride(); i < (vector + 1) * stride(); i++) {
            sum += (double) padded[i] * padded[i];
        }
        return sum == 0 ? 0 : 1 / Math.sqrt(sum);
    }
}
