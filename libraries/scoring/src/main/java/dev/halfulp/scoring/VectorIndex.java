package dev.halfulp.scoring;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.scoring.Segment;
import dev.halfulp.internal.spi.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Vectors on a device, and the exact search of them. Ids count from 0 in the order of adding. A score is the same bits on
 * every device, for a query alone or in any batch. Threads may share an index, and a search sees only whole adds.
 *
 * {@snippet :
 * try (VectorIndex index = VectorIndex.create(device, 768, DType.F16, Metric.DOT)) {
 *     index.add(vectors);
 *     long best = index.search(queries, 10).id(0, 0);
 * }
 * }
 */
public final class VectorIndex implements AutoCloseable {
    private static final long SMALLEST_SEGMENT = 1 << 16;
    private static final long LARGEST_SEGMENT = 1 << 28;

    /** The most floats that are padded and sent at a time. */
    private static final int PIECE = 1 << 20;

    /** A scan of more elements than this waits for memory, and so is worth sharing. */
    private static final long SHARED = 1 << 23;

    private record Contents(List<Segment> segments, long size) {}

    private final Device device;
    private final Metric metric;
    private final RowFormat format;
    private final SharedScans shared = new SharedScans((queries, best) -> scan(contents(), queries, best, _ -> null));

    /** Null once closed. */
    private volatile Contents contents = new Contents(List.of(), 0);

    private VectorIndex(Device device, Metric metric, RowFormat format) {
        this.device = device;
        this.metric = metric;
        this.format = format;
    }

    /** {@return an empty index that stores its rows as f16 or f32} A row takes room for a multiple of 64 elements. */
    public static VectorIndex create(Device device, int dimension, DType storage, Metric metric) {
        if (dimension < 1
                || dimension > RowFormat.MAX_DIMENSION
                || Objects.requireNonNull(storage, "storage") == DType.F64) {
            throw new IllegalArgumentException(
                    "an index holds vectors of 1 to 2^24 elements of F16 or F32, not " + dimension + " of " + storage);
        }
        return new VectorIndex(
                Objects.requireNonNull(device, "device"),
                Objects.requireNonNull(metric, "metric"),
                new RowFormat(dimension, storage, metric == Metric.COSINE, metric == Metric.L2));
    }

    /** {@return the number of rows} */
    public long size() {
        return contents().size();
    }

    /** {@return the elements of a row} */
    public int dimension() {
        return format.dimension();
    }

    /**
     * Adds all of some rows, or none of them. No earlier row moves.
     *
     * @param vectors the rows, one after the other
     * @return the id of the first
     * @throws IllegalArgumentException naming the row, if one holds NaN, an infinity, or too much for f16
     */
    public synchronized long add(float[] vectors) {
        Contents before = contents();
        int count = format.count(vectors, format.storage(), "row");
        var segments = new ArrayList<>(before.segments());
        try {
            Internals.engine(device).runBatch(() -> {
                for (int done = 0; done < count; ) {
                    long id = before.size() + done;
                    if (segments.isEmpty() || segments.getLast().endId() == id) {
                        segments.add(grow(id, count - done));
                    }
                    Segment last = segments.getLast();
                    int piece = (int)
                            Math.min(Math.min(count - done, last.endId() - id), Math.ceilDiv(PIECE, format.stride()));
                    format.store(vectors, done, piece, last, (int) (id - last.firstId()));
                    done += piece;
                }
            });
        } catch (RuntimeException | Error e) {
            segments.subList(before.segments().size(), segments.size()).forEach(Segment::close);
            throw e;
        }
        contents = new Contents(List.copyOf(segments), before.size() + count);
        return before.size();
    }

    /** Room grows by half, so that segments stay few; or if the device is short of memory, by just what is needed. */
    private Segment grow(long firstId, int needed) {
        long rowBytes = (long) format.stride() * format.storage().bytes();
        long most =
                Math.max(Math.min(LARGEST_SEGMENT / rowBytes, device.maxLength(format.storage()) / format.stride()), 1);
        try {
            return Segment.allocate(device, format, firstId, (int)
                    Math.min(Math.max(Math.max(needed, firstId / 2), SMALLEST_SEGMENT / rowBytes), most));
        } catch (DeviceMemoryException e) {
            return Segment.allocate(device, format, firstId, (int) Math.min(needed, most));
        }
    }

    /** {@return the best k rows for each query} The queries lie one after the other, and must be finite. */
    public Hits search(float[] queries, int k) {
        Contents now = contents();
        List<Selection> best = selections(queries, k);
        if (now.size() * format.stride() > SHARED) {
            shared.scan(queries, best);
        } else {
            scan(now, queries, best, _ -> null);
        }
        return hits(best);
    }

    /** {@return the best k for each query among the rows whose ids are set} */
    public Hits search(float[] queries, int k, BitSet allowed) {
        Objects.requireNonNull(allowed, "allowed");
        List<Selection> best = selections(queries, k);
        scan(
                contents(),
                queries,
                best,
                range -> allowed
                        .get((int) Math.min(range.first(), Integer.MAX_VALUE), (int)
                                Math.min(range.end(), Integer.MAX_VALUE))
                        .stream()
                        .toArray());
        return hits(best);
    }

    /**
     * {@return the best k for each query among its own candidates} An id that is listed twice counts once.
     *
     * @throws IndexOutOfBoundsException if a candidate is not the id of a row
     */
    public Hits rescore(float[] queries, long[][] candidates, int k) {
        Contents now = contents();
        List<Selection> best = selections(queries, k);
        if (candidates.length != best.size()) {
            throw new IllegalArgumentException(
                    candidates.length + " lists of candidates for " + best.size() + " queries");
        }
        Internals.engine(device).runBatch(() -> {
            for (int query = 0; query < candidates.length; query++) {
                long[] ids = Arrays.stream(candidates[query])
                        .map(id -> Objects.checkIndex(id, now.size()))
                        .sorted()
                        .distinct()
                        .toArray();
                float[] one = Arrays.copyOfRange(queries, query * dimension(), (query + 1) * dimension());
                scan(
                        now,
                        one,
                        best.subList(query, query + 1),
                        range -> Arrays.stream(ids)
                                .filter(id -> id >= range.first() && id < range.end())
                                .mapToInt(id -> (int) (id - range.first()))
                                .toArray());
            }
        });
        return hits(best);
    }

    private record IdRange(long first, long end) {}

    /** The chooser gives the rows to take of a range, counted from its start, or null for all. */
    private void scan(Contents now, float[] queries, List<Selection> best, Function<IdRange, int[]> chooser) {
        Internals.engine(device).runBatch(() -> queue(now, queries, best, chooser));
    }

    private void queue(Contents now, float[] queries, List<Selection> best, Function<IdRange, int[]> chooser) {
        int batch = format.queryBatch();
        for (int first = 0; first < best.size(); first += batch) {
            List<Selection> some = best.subList(first, Math.min(first + batch, best.size()));
            float[] padded = format.queries(queries, first, some.size());
            for (Segment segment : now.segments()) {
                var range = new IdRange(segment.firstId(), Math.min(segment.endId(), now.size()));
                int[] chosen = chooser.apply(range);
                int count = chosen == null ? (int) (range.end() - range.first()) : chosen.length;
                if (count > 0) {
                    segment.scan(format, chosen, count, padded, some);
                }
            }
        }
    }

    private List<Selection> selections(float[] queries, int k) {
        if (k < 1) {
            throw new IllegalArgumentException("k must be at least 1, not " + k);
        }
        return Stream.generate(() -> new Selection(k))
                .limit(format.count(queries, DType.F32, "query"))
                .toList();
    }

    private Hits hits(List<Selection> best) {
        return new Hits(metric, best.stream().map(Selection::bestFirst).toList(), null);
    }

    private Contents contents() {
        Contents now = contents;
        if (now == null) {
            throw new IllegalStateException("the index is closed");
        }
        return now;
    }

    /** Frees the rows. Searches in progress finish first or throw. Closing again does nothing. */
    @Override
    public synchronized void close() {
        Contents last = contents;
        contents = null;
        if (last != null) {
            last.segments().forEach(Segment::close);
        }
    }
}
