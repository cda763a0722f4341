package dev.halfulp.internal.scoring;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import dev.halfulp.internal.tensor.memory.Pins;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * Room for some rows on the device, which never move.
 *
 * @param scales the reciprocal of each row's length, or null if the metric needs none
 */
public record Segment(long firstId, int capacity, Buffer rows, Buffer scales, CodedCopy copy) implements AutoCloseable {
    private Segment(long firstId, int capacity, Buffer rows, Buffer scales) {
        this(firstId, capacity, rows, scales, new CodedCopy());
    }

    public static Segment allocate(Device device, RowFormat format, long firstId, int capacity) {
        Buffer rows = device.allocate(format.storage(), (long) capacity * format.stride());
        try {
            return new Segment(firstId, capacity, rows, format.cosines() ? device.allocate(DType.F64, capacity) : null);
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
    }

    /** Some rows of finite floats, in a segment that they fill. */
    public static Segment of(Device device, RowFormat format, long firstId, float[] floats) {
        Segment segment = allocate(device, format, firstId, floats.length / format.dimension());
        try {
            format.store(floats, 0, segment.capacity(), segment, 0);
            return segment;
        } catch (RuntimeException | Error e) {
            segment.close();
            throw e;
        }
    }

    /**
     * A segment over rows of floats that need no conversion or padding, if all are finite. A device that computes on
     * the host reads them where they lie.
     */
    public static Optional<Segment> over(Device device, RowFormat format, long firstId, MemorySegment floats) {
        if (format.storage() != DType.F32 || format.stride() != format.dimension()) {
            return Optional.empty();
        }
        int count = (int) (floats.byteSize() / Float.BYTES / format.dimension());
        Optional<double[]> scales = format.cosines() ? format.scalesOf(floats, count) : Optional.empty();
        if (format.cosines() && scales.isEmpty()) {
            return Optional.empty();
        }
        Buffer rows = Internals.forReading(device, DType.F32, floats);
        try {
            // The sum of zeros cannot overflow, and an infinity or a NaN makes it NaN.
            if (rows.mul(0).sum() == 0) {
                return Optional.of(new Segment(
                        firstId, count, rows, scales.map(device::upload).orElse(null)));
            }
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
        rows.close();
        return Optional.empty();
    }

    /** The rows of a block, for a format that has at least its columns. The block must outlive the segment. */
    public static Segment over(Device device, RowFormat format, long firstId, Block block) {
        Buffer rows = Internals.forReading(device, format.storage(), block.padded(format, 0, block.count()));
        try {
            return new Segment(firstId, block.count(), rows, format.cosines() ? device.upload(block.scales()) : null);
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
    }

    /** Writes padded rows, from a row on, and their scales unless those are null. */
    void write(RowFormat format, int row, MemorySegment padded, MemorySegment theirScales) {
        long count = padded.byteSize() / format.paddedBytes();
        if (theirScales != null) {
            scales.slice(row, count).copyFrom(theirScales);
        }
        rows.slice((long) row * format.stride(), count * format.stride()).copyFrom(padded);
    }

    /**
     * Offers each query's selection the scores of some rows.
     *
     * @param chosen the rows to take, in rising order, or null for the first {@code count}
     * @param queries as {@link RowFormat#queries} gives them
     */
    public void scan(RowFormat format, int[] chosen, int count, float[] queries, List<Selection> best) {
        try (var pins = new Pins()) {
            Internals.engine(rows.device())
                    .backend()
                    .scan(List.of(scanOf(pins, format, true, chosen, count, queries, best)));
        }
    }

    /** Describes a scan without running it. It may be run for as long as the pins are open. */
    Scan scanOf(
            Pins pins,
            RowFormat format,
            boolean prefilter,
            int[] chosen,
            int count,
            float[] queries,
            List<Selection> best) {
        // The prefilter reads the codes of all rows in a range, so it pays only if most of them are chosen.
        boolean dense = chosen == null || (count >= Codes.PANEL && count > (chosen[count - 1] - chosen[0]) / 2);
        return new Scan(
                Internals.type(format.storage()),
                format.stride(),
                format.distances(),
                pins.of(Internals.storage(rows)),
                scales == null ? null : pins.of(Internals.storage(scales)),
                prefilter && dense ? copy.pinned(pins) : null,
                chosen,
                count,
                firstId,
                queries,
                best);
    }

    @Override
    public void close() {
        copy.close();
        rows.close();
        if (scales != null) {
            scales.close();
        }
    }
}
