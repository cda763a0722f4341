package dev.halfulp.internal.tensor.memory;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.IndexGroups;
import dev.halfulp.internal.spi.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.function.LongUnaryOperator;

/** Indices on a device, and a copy on the host to check them by. */
public final class IndexList {
    public final Storage storage;

    private final long[] values;
    private final long least;
    private final long most;
    private int[] grouping;

    private IndexList(Storage storage, long[] values) {
        this.storage = storage;
        this.values = values;
        LongSummaryStatistics range = Arrays.stream(values).summaryStatistics();
        least = range.getMin();
        most = range.getMax();
    }

    /** Takes the array over. The device holds 32 bits for each index if that is enough. */
    public static IndexList upload(Engine engine, long[] values) {
        if (values.length > Layout.MAX_SIDE) {
            throw new IllegalArgumentException("there may be at most 2^30 indices, not " + values.length);
        }
        boolean narrow = Arrays.stream(values).allMatch(value -> value == (int) value);
        Storage storage = narrow
                ? Storage.copyOf(
                        engine,
                        Type.I32,
                        MemorySegment.ofArray(Arrays.stream(values)
                                .mapToInt(value -> (int) value)
                                .toArray()))
                : Storage.copyOf(engine, Type.I64, MemorySegment.ofArray(values));
        return new IndexList(storage, values);
    }

    public IndexList slice(long offset, long length) {
        return new IndexList(
                storage.slice(offset, length), Arrays.copyOfRange(values, (int) offset, (int) (offset + length)));
    }

    public IndexList map(LongUnaryOperator function) {
        storage.requireOpen();
        return upload(storage.engine(), Arrays.stream(values).map(function).toArray());
    }

    public void requireWithin(long length) {
        if (least < 0 || most >= length) {
            throw new IndexOutOfBoundsException(
                    "index " + (least < 0 ? least : most) + " is outside a length of " + length);
        }
    }

    public synchronized int[] grouping() {
        if (grouping == null) {
            grouping = IndexGroups.of(values);
        }
        return grouping;
    }
}
