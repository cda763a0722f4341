package dev.halfulp.scoring;

import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.scoring.Compaction;
import dev.halfulp.internal.scoring.Contents;
import dev.halfulp.internal.scoring.IndexReader;
import dev.halfulp.internal.scoring.IndexWriter;
import dev.halfulp.internal.scoring.NameTable;
import dev.halfulp.internal.scoring.Origin;
import dev.halfulp.internal.scoring.Part;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.internal.spi.Selection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Vectors on a device, and the exact search of them. Ids count from 0 in the order of adding, and never change or return. A
 * score is the same bits on every device, for a query alone or in any batch. Threads may share an index, and a search or a
 * save sees only whole adds and removals.
 *
 * {@snippet :
 * try (VectorIndex index = VectorIndex.create(device, 768, DType.F16, Metric.DOT)) {
 *     index.add(vectors);
 *     long best = index.search(queries, 10).id(0, 0);
 * }
 * }
 */
public final class VectorIndex implements AutoCloseable {
    /** A scan of more elements than this waits for memory, and so is worth sharing. */
    private static final long SHARED = 1 << 23;

    private final Device device;
    private final Metric metric;
    private final RowFormat format;
    private final Origin origin;
    private final NameTable byName = new NameTable();
    private final SharedScans shared = new SharedScans((queries, best) -> scan(queries, best, Part::remaining));

    /** Null once closed. */
    private volatile Contents contents;

    private boolean prefilter = true;

    private VectorIndex(Contents contents, Origin origin) {
        this.contents = contents;
        this.origin = origin;
        device = contents.device();
        format = contents.format();
        metric = format.cosines() ? Metric.COSINE : format.distances() ? Metric.L2 : Metric.DOT;
    }

    /** {@return an empty index that stores its rows as f16 or f32} A row takes room for a multiple of 64 elements. */
    public static VectorIndex create(Device device, int dimension, DType storage, Metric metric) {
        if (dimension < 1
                || dimension > RowFormat.MAX_DIMENSION
                || Objects.requireNonNull(storage, "storage") == DType.F64) {
            throw new IllegalArgumentException(
                    "an index holds vectors of 1 to 2^24 elements of F16 or F32, not " + dimension + " of " + storage);
        }
        Objects.requireNonNull(device, "device");
        Objects.requireNonNull(metric, "metric");
        var format = new RowFormat(dimension, storage, metric == Metric.COSINE, metric == Metric.L2);
        return new VectorIndex(new Contents(device, format, List.of(), 0), Origin.NONE);
    }

    /**
     * {@return the index that {@link #save} or {@code halfulp index} wrote, on any device} It has the same ids and gives the same
     * scores. The whole file is checked before any room is taken on the device, and is not needed afterwards.
     *
     * @throws IOException naming the file, if it cannot be read, is no index, or is truncated, damaged or of a later version
     */
    public static VectorIndex load(Device device, Path file) throws IOException {
        return load(device, file, true);
    }

    /**
     * {@return the index that {@link #load(Device, Path)} gives, with the {@linkplain #setPrefilter prefilter} on or
     * off from the start}
     *
     * @throws IOException as {@link #load(Device, Path)} does
     */
    public static VectorIndex load(Device device, Path file, boolean prefilter) throws IOException {
        Objects.requireNonNull(device, "device");
        VectorIndex index;
        try (IndexReader reader = IndexReader.open(file)) {
            index = new VectorIndex(Contents.load(device, reader), reader.origin());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        try {
            index.setPrefilter(prefilter);
            return index;
        } catch (RuntimeException | Error e) {
            index.close();
            throw e;
        }
    }

    /**
     * Writes the index as it is now, while other threads go on using and changing it. The file is replaced whole or stays as it
     * was, even if the process is killed or the disk is full.
     */
    public void save(Path file) throws IOException {
        Contents now = hold();
        try (IndexWriter writer = IndexWriter.create(file, format, origin)) {
            now.save(writer);
        } finally {
            now.release();
        }
    }

    /** {@return the number of rows, without those that were removed} */
    public long size() {
        return contents().size();
    }

    /** {@return the elements of a row} */
    public int dimension() {
        return format.dimension();
    }

    /** {@return how a query and a row are compared} */
    public Metric metric() {
        return metric;
    }

    /**
     * Turns the prefilter on, as it is at first, or off. It changes no result. While it is on, a large index keeps an int8 copy of
     * its rows, from which a search proves that most of them cannot be hits. The copy takes a byte for each element and 16 for
     * each row, and gives way to any other buffer that needs the room. Turning the prefilter off frees the copy, and turning it on
     * makes whatever is missing.
     */
    public synchronized void setPrefilter(boolean on) {
        contents().dropCopies(on);
        prefilter = on;
        updateCopies();
    }

    private void updateCopies() {
        if (prefilter) {
            contents.extendCopies();
        }
    }

    /**
     * Adds all of some rows, or none of them. No earlier row moves.
     *
     * @param vectors the rows, one after the other
     * @return the id of the first
     * @throws IllegalArgumentException naming the row, if one holds NaN, an infinity, or too much for f16
     */
    public synchronized long add(float[] vectors) {
        return append(vectors, List.of());
    }

    /**
     * Adds all of some rows under keys of the caller's, or none of them. {@link #name} gives a row's key, {@link #find} gives
     * a key's row, and the keys are saved with the index.
     *
     * @param keys one for each row
     * @return the id of the first row
     * @throws IllegalArgumentException as {@link #add(float[])} does, or if a key is given twice or belongs to a row already
     */
    public synchronized long add(List<String> keys, float[] vectors) {
        List<String> names = List.copyOf(keys);
        if ((long) names.size() * dimension() != vectors.length) {
            throw new IllegalArgumentException(
                    names.size() + " keys for " + vectors.length + " elements in rows of " + dimension());
        }
        byName.requireNew(names, contents());
        return append(vectors, names);
    }

    private long append(float[] vectors, List<String> names) {
        Contents before = contents();
        contents = before.with(vectors, names);
        byName.add(names, before.nextId());
        updateCopies();
        return before.nextId();
    }

    /**
     * {@return the id of the row with a key, if there is one} Rows that {@code halfulp index} read may share a name, and then
     * it is the last of them.
     */
    public synchronized OptionalLong find(String key) {
        return byName.find(Objects.requireNonNull(key, "key"), contents());
    }

    /**
     * Removes some rows at once. An id that is removed already is passed over. Once a quarter of a segment of the index is
     * removed, this call copies the rest of that segment and frees it, if the device has room for the copy.
     *
     * @return how many rows were removed
     * @throws IndexOutOfBoundsException before anything is removed, if no row ever had one of the ids
     */
    public synchronized int remove(long... ids) {
        Contents before = contents();
        contents = before.without(rising(ids, before));
        byName.remove(ids, before);
        for (Optional<Contents> next = Compaction.step(contents); next.isPresent(); next = Compaction.step(contents)) {
            Contents old = contents;
            contents = next.get();
            old.freeAllBut(contents.parts());
        }
        updateCopies();
        return (int) (before.size() - contents.size());
    }

    /**
     * {@return a copy of a row as it is stored, or nothing if no row has the id} With f16 storage it has been rounded. For
     * cosines in f32, a row longer than 2^127 has been scaled by 2^-16, and one shorter than 2^-96 by 2^96.
     */
    public Optional<float[]> row(long id) {
        Contents now = hold();
        try {
            return now.vector(id);
        } finally {
            now.release();
        }
    }

    /** {@return a row's key, or its id in the file that {@code halfulp index} read, if it has one and is not removed} */
    public Optional<String> name(long id) {
        return contents().name(id);
    }

    /** {@return the best k rows for each query} The queries lie one after the other, and must be finite. */
    public Hits search(float[] queries, int k) {
        boolean large = size() * format.stride() > SHARED;
        List<Selection> best = selections(queries, k);
        return hits(large ? shared.scan(queries, best) : scan(queries, best, Part::remaining), best);
    }

    /** {@return the best k for each query among the rows whose ids are set} */
    public Hits search(float[] queries, int k, BitSet allowed) {
        Objects.requireNonNull(allowed, "allowed");
        List<Selection> best = selections(queries, k);
        return hits(scan(queries, best, part -> part.rowsOf(allowed)), best);
    }

    /**
     * {@return the best k for each query among its own candidates} An id that is listed twice counts once, and one that was
     * removed is passed over.
     *
     * @throws IndexOutOfBoundsException if no row ever had a candidate's id
     */
    public Hits rescore(float[] queries, long[][] candidates, int k) {
        Contents now = hold();
        try {
            List<Selection> best = selections(queries, k);
            if (candidates.length != best.size()) {
                throw new IllegalArgumentException(
                        candidates.length + " lists of candidates for " + best.size() + " queries");
            }
            Internals.engine(device)
                    .runBatch(() -> now.scanEach(queries, best, query -> rising(candidates[query], now)));
            return hits(now, best);
        } finally {
            now.release();
        }
    }

    private static long[] rising(long[] ids, Contents now) {
        return Arrays.stream(ids)
                .map(id -> Objects.checkIndex(id, now.nextId()))
                .sorted()
                .distinct()
                .toArray();
    }

    /** Gives the contents that it searched. The chooser gives the rows to take of a part, or null for all that are written. */
    private Contents scan(float[] queries, List<Selection> best, Function<Part, int[]> chooser) {
        Contents now = hold();
        try {
            Internals.engine(device).runBatch(() -> now.scan(queries, best, chooser));
            return now;
        } finally {
            now.release();
        }
    }

    private List<Selection> selections(float[] queries, int k) {
        Hits.requireK(k);
        return Stream.generate(() -> new Selection(k))
                .limit(format.count(queries, DType.F32, "query"))
                .toList();
    }

    private Hits hits(Contents searched, List<Selection> best) {
        return new Hits(metric, best.stream().map(searched::bestFirst).toList(), null);
    }

    /** The contents, which the caller must release. A segment is freed only after newer contents are in place. */
    private Contents hold() {
        Contents now = contents();
        while (!now.hold()) {
            now = contents();
        }
        return now;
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
            last.freeAllBut(List.of());
        }
    }
}
