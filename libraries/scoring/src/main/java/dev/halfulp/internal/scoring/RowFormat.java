package dev.halfulp.internal.scoring;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Summation;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How rows and queries are laid out: padded with zeros to whole rows of the 64 lanes, which changes no sum.
 *
 * @param cosines whether a score is a cosine
 * @param distances whether it is a squared distance. If neither, it is a dot product
 */
public record RowFormat(int dimension, DType storage, boolean cosines, boolean distances) {
    public static final int MAX_DIMENSION = 1 << 24;

    /** For a row whose length lies between these, no sum of products with a unit vector overflows or is lost to underflow. */
    private static final double LONGEST = 0x1p127;

    private static final double SHORTEST = 0x1p-96;

    private static final int MAX_QUERIES = 1024;
    private static final int MAX_QUERY_FLOATS = 1 << 22;

    private static final long SMALLEST_SEGMENT = 1 << 16;
    private static final long LARGEST_SEGMENT = 1 << 28;

    /** Rows as a segment holds them, with their scales or null. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Encoded(MemorySegment rows, double[] scales) {}

    /** The most queries in one scan. */
    public int queryBatch() {
        return Math.clamp(MAX_QUERY_FLOATS / stride(), 1, MAX_QUERIES);
    }

    public int stride() {
        return Math.ceilDiv(dimension, Summation.LANES) * Summation.LANES;
    }

    /** The bytes of a row on a device. */
    long paddedBytes() {
        return (long) stride() * storage.bytes();
    }

    /** The bytes of a row in a file. */
    long packedBytes() {
        return (long) dimension * storage.bytes();
    }

    /** The fewest rows that are worth a segment. */
    int smallestSegment() {
        return (int) (SMALLEST_SEGMENT / paddedBytes());
    }

    /** The most rows in a segment. */
    int largestSegment(Device device) {
        return (int) Math.max(Math.min(LARGEST_SEGMENT / paddedBytes(), device.maxLength(storage) / stride()), 1);
    }

    /** The number of vectors in some floats, all of which must be finite in a type. */
    public int count(float[] values, DType dtype, String what) {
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
    public void store(float[] values, int first, int count, Segment segment, int row) {
        Encoded encoded = encode(values, first, count);
        segment.write(this, row, encoded.rows(), cosines ? MemorySegment.ofArray(encoded.scales()) : null);
    }

    Encoded encode(float[] values, int first, int count) {
        float[] padded = padded(values, first, count);
        MemorySegment stored = MemorySegment.ofArray(padded);
        if (storage == DType.F16) {
            var halves = new short[padded.length];
            for (int i = 0; i < padded.length; i++) {
                halves[i] = Float.floatToFloat16(padded[i]);
            }
            for (int i = 0; cosines && i < padded.length; i++) {
                padded[i] = Float.float16ToFloat(halves[i]);
            }
            stored = MemorySegment.ofArray(halves);
        }
        return new Encoded(
                stored,
                cosines
                        ? IntStream.range(0, count)
                                .mapToDouble(k -> bringIntoRange(padded, k))
                                .toArray()
                        : null);
    }

    /** Scales a row of extreme length by a power of two, which changes no cosine. Gives the reciprocal of its length then. */
    private double bringIntoRange(float[] padded, int vector) {
        double reciprocal = reciprocalLength(padded, vector);
        if (isInRange(reciprocal)) {
            return reciprocal;
        }
        float scale = reciprocal < 1 ? 0x1p-16f : 0x1p96f;
        for (int i = vector * stride(); i < (vector + 1) * stride(); i++) {
            padded[i] *= scale;
        }
        return reciprocal / scale;
    }

    private static boolean isInRange(double reciprocalLength) {
        return reciprocalLength == 0 || (reciprocalLength >= 1 / LONGEST && reciprocalLength <= 1 / SHORTEST);
    }

    /** The scales of rows of floats that need no padding, unless one of them must be brought into range. */
    Optional<double[]> scalesOf(MemorySegment rows, int count) {
        var scales = new double[count];
        var row = new float[dimension];
        for (int k = 0; k < count; k++) {
            MemorySegment.copy(rows, JAVA_FLOAT_UNALIGNED, (long) k * dimension * Float.BYTES, row, 0, dimension);
            scales[k] = reciprocalLength(row, 0);
            if (!isInRange(scales[k])) {
                return Optional.empty();
            }
        }
        return Optional.of(scales);
    }

    /** Some queries as a scan takes them. */
    public float[] queries(float[] values, int first, int count) {
        float[] padded = padded(values, first, count);
        for (int query = 0; cosines && query < count; query++) {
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
