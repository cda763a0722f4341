package dev.halfulp.internal.scoring;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.halfulp.DType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Some rows on the host, in the form that a file has them: the same whatever the device, its padding and its segments.
 *
 * @param ids in rising order
 * @param scales as {@link Segment} has them, or null
 * @param values the stored elements, row after row, little-endian and with no padding
 * @param names null if no row has one, and else null for each row that has none
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Block(RowFormat format, long[] ids, double[] scales, MemorySegment values, String[] names) {
    private static final int MAX_ELEMENTS = 1 << 21;
    private static final int MAX_ROWS = 1 << 15;

    /** The most rows in a block of a file. The file format fixes this. */
    static int mostRows(RowFormat format) {
        return Math.clamp(MAX_ELEMENTS / format.dimension(), 1, MAX_ROWS);
    }

    /** Finite vectors as an index would store them, with ids that count up. They have a name each, or none. */
    public static Block of(RowFormat format, float[] vectors, long firstId, List<String> names) {
        int count = vectors.length / format.dimension();
        RowFormat.Encoded encoded = format.encode(vectors, 0, count);
        return new Block(
                format,
                LongStream.range(firstId, firstId + count).toArray(),
                encoded.scales(),
                packed(format, encoded.rows(), LongStream.range(0, count).toArray()),
                names.isEmpty() ? null : names.toArray(String[]::new));
    }

    /** The values of some of the rows that a device has laid out. */
    static MemorySegment packed(RowFormat format, MemorySegment padded, long[] rows) {
        MemorySegment packed = MemorySegment.ofArray(new byte[Math.toIntExact(rows.length * format.packedBytes())]);
        for (int k = 0; k < rows.length; k++) {
            copy(format, padded, rows[k] * format.paddedBytes(), packed, k * format.packedBytes());
        }
        return packed;
    }

    /** Some rows as a device lays them out, in a format that may have more columns, which are then zeros. */
    MemorySegment padded(RowFormat target, int first, int count) {
        if (target.stride() == format.dimension() && ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN) {
            return values.asSlice(first * format.packedBytes(), count * format.packedBytes());
        }
        MemorySegment padded = MemorySegment.ofArray(new byte[Math.toIntExact(count * target.paddedBytes())]);
        for (int k = 0; k < count; k++) {
            copy(format, values, (first + k) * format.packedBytes(), padded, k * target.paddedBytes());
        }
        return padded;
    }

    /** Copies a row between little-endian and native order, in either direction. */
    private static void copy(RowFormat format, MemorySegment source, long from, MemorySegment target, long to) {
        ValueLayout element = format.storage() == DType.F16 ? JAVA_SHORT_UNALIGNED : JAVA_INT_UNALIGNED;
        MemorySegment.copy(
                source, element.withOrder(ByteOrder.LITTLE_ENDIAN), from, target, element, to, format.dimension());
    }

    public Block slice(int from, int to) {
        return new Block(
                format,
                Arrays.copyOfRange(ids, from, to),
                scales == null ? null : Arrays.copyOfRange(scales, from, to),
                values.asSlice(from * format.packedBytes(), (to - from) * format.packedBytes()),
                names == null ? null : Arrays.copyOfRange(names, from, to));
    }

    public int count() {
        return ids.length;
    }

    /** A row's name, or null. */
    public String name(int row) {
        return names == null ? null : names[row];
    }
}
