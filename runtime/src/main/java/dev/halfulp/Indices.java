package dev.halfulp;

import dev.halfulp.internal.spi.IndexGroups;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.function.LongUnaryOperator;

/** Positions to gather from or scatter to, on a device. They never change, and a copy stays on the host to check them by. */
public final class Indices implements AutoCloseable {
    /** The integers, in a buffer of floats of their size. */
    final Buffer storage;

    private final long[] values;
    private final long least;
    private final long most;
    private int[] grouping;

    private Indices(Buffer storage, long[] values) {
        this.storage = storage;
        this.values = values;
        LongSummaryStatistics range = Arrays.stream(values).summaryStatistics();
        least = range.getMin();
        most = range.getMax();
    }

    /** Takes the array over. The device holds 32 bits for each index if that is enough. */
    static Indices upload(Device device, long[] values) {
        if (values.length > Extent.MAX_SIDE) {
            throw new IllegalArgumentException("there may be at most 2^30 indices, not " + values.length);
        }
        boolean narrow = Arrays.stream(values).allMatch(value -> value == (int) value);
        Buffer storage = narrow
                ? device.upload(
                        DType.F32,
                        MemorySegment.ofArray(Arrays.stream(values)
                                .mapToInt(value -> (int) value)
                                .toArray()))
                : device.upload(DType.F64, MemorySegment.ofArray(values));
        return new Indices(storage, values);
    }

    /** {@return the number of indices} */
    public long length() {
        return values.length;
    }

    /** {@return a view of some of them, which need not be closed} */
    public Indices slice(long offset, long length) {
        return new Indices(
                storage.slice(offset, length), Arrays.copyOfRange(values, (int) offset, (int) (offset + length)));
    }

    /** {@return new indices, each a function of one of these} */
    public Indices map(LongUnaryOperator function) {
        storage.requireOpen();
        return upload(storage.device(), Arrays.stream(values).map(function).toArray());
    }

    void requireWithin(Device device, long length) {
        Extent.join(storage.extent, Extent.vector(device, values.length));
        if (least < 0 || most >= length) {
            throw new IndexOutOfBoundsException(
                    "index " + (least < 0 ? least : most) + " is outside a length of " + length);
        }
    }

    synchronized int[] grouping() {
        if (grouping == null) {
            grouping = IndexGroups.of(values);
        }
        return grouping;
    }

    /** Ends the use of these indices and their views. Closing again does nothing. */
    @Override
    public void close() {
        storage.close();
    }
}
