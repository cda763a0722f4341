package dev.halfulp.scoring;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;

/**
 * Room for some rows on the device, which never move.
 *
 * @param scales the reciprocal of each row's length, or null if the metric needs none
 */
record Segment(long firstId, int capacity, Buffer rows, Buffer scales) {
    static Segment allocate(Device device, RowFormat format, long firstId, int capacity) {
        Buffer rows = device.allocate(format.storage(), (long) capacity * format.stride());
        try {
            return new Segment(
                    firstId,
                    capacity,
                    rows,
                    format.metric() == Metric.COSINE ? device.allocate(DType.F64, capacity) : null);
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
    }

    long endId() {
        return firstId + capacity;
    }

    void close() {
        rows.close();
        if (scales != null) {
            scales.close();
        }
    }
}
