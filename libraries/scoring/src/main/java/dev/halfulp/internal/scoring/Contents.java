package dev.halfulp.internal.scoring;

import dev.halfulp.Device;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import dev.halfulp.internal.tensor.memory.Pins;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One state of an index. A change makes a new one, so a search that holds this one sees no part of it.
 *
 * @param parts in the order of their ids, each with at least one written row
 * @param nextId the id that the next row gets, which is above that of every row there ever was
 */
public record Contents(Device device, RowFormat format, List<Part> parts, long nextId) {
    /** The most floats that are padded and sent at a time. */
    private static final int PIECE = 1 << 20;

    /** Puts the rows of a file on a device. */
    public static Contents load(Device device, IndexReader file) {
        return new Contents(
                device,
                file.format(),
                PartBuilder.build(device, file.format(), file.size(), List.of(file)),
                file.nextId());
    }

    public void save(IndexWriter file) throws IOException {
        for (Part part : parts) {
            for (Block block : part.blocks(format)) {
                file.append(block);
            }
        }
        file.commit(nextId);
    }

    public long size() {
        return parts.stream().mapToLong(Part::size).sum();
    }

    /** These contents and more rows, which have a name each or none, or a failure that leaves nothing allocated. */
    public Contents with(float[] vectors, List<String> names) {
        int count = format.count(vectors, format.storage(), "row");
        var now = new ArrayList<>(parts);
        try {
            Internals.engine(device).runBatch(() -> {
                for (int done = 0; done < count; ) {
                    if (now.isEmpty() || room(now.getLast()) == 0) {
                        now.add(Part.empty(grow(nextId + done, size() + done, count - done)));
                    }
                    Part last = now.getLast();
                    int piece = Math.min(Math.min(count - done, room(last)), Math.ceilDiv(PIECE, format.stride()));
                    format.store(vectors, done, piece, last.segment(), last.written());
                    now.set(
                            now.size() - 1,
                            last.extended(piece, names.isEmpty() ? names : names.subList(done, done + piece)));
                    done += piece;
                }
            });
        } catch (RuntimeException | Error e) {
            now.subList(parts.size(), now.size()).forEach(part -> part.lifetime.close());
            throw e;
        }
        return new Contents(device, format, List.copyOf(now), nextId + count);
    }

    private static int room(Part part) {
        return part.segment().capacity() - part.written();
    }

    /**
     * Allocates a segment that grows the index by half, so that segments stay few. If the device is short of memory, it
     * has only the rows that are needed.
     */
    private Segment grow(long firstId, long size, int needed) {
        int most = format.largestSegment(device);
        try {
            return Segment.allocate(device, format, firstId, (int)
                    Math.min(Math.max(Math.max(needed, size / 2), format.smallestSegment()), most));
        } catch (DeviceMemoryException e) {
            return Segment.allocate(device, format, firstId, Math.min(needed, most));
        }
    }

    /** These contents with some rows marked as removed. The ids must be in ascending order. */
    public Contents without(long[] ids) {
        return withParts(parts.stream()
                .map(part -> {
                    int[] rows = part.rowsOf(ids);
                    return rows.length == 0 ? part : part.without(rows);
                })
                .toList());
    }

    Contents withParts(List<Part> others) {
        return new Contents(device, format, List.copyOf(others), nextId);
    }

    /** Brings the int8 copies up to date, of the segments that are large enough to gain by one. */
    public void extendCopies() {
        long size = size();
        for (Part part : parts) {
            if (format.stride() <= Codes.MAX_STRIDE
                    && backend().prefilters(size, part.written(), (int) format.paddedBytes())) {
                part.segment().copy().extend(part.segment(), format, part.written());
            }
        }
    }

    /** Drops the int8 copies, or only those whose memory the device has taken back, so that they can be made again. */
    public void dropCopies(boolean onlyEvicted) {
        parts.stream()
                .map(part -> part.segment().copy())
                .filter(copy -> !onlyEvicted || copy.isEvicted())
                .forEach(CodedCopy::close);
    }

    /**
     * Queues the search for some queries, each with its own selection.
     *
     * @param chooser gives the rows to take of a part, or null for all that are written
     */
    public void scan(float[] queries, List<Selection> best, Function<Part, int[]> chooser) {
        List<int[]> chosen = parts.stream().map(chooser).toList();
        int batch = format.queryBatch();
        for (int first = 0; first < best.size(); first += batch) {
            List<Selection> some = best.subList(first, Math.min(first + batch, best.size()));
            try (var pins = new Pins()) {
                List<Scan> scans = scansOf(pins, chosen, true, format.queries(queries, first, some.size()), some);
                if (!scans.isEmpty()) {
                    backend().scan(scans);
                }
            }
        }
    }

    /**
     * Queues the search for queries that each have their own candidate ids, in ascending order. It uses no prefilter,
     * for which a GPU would wait once for each query.
     */
    public void scanEach(float[] queries, List<Selection> best, IntFunction<long[]> idsOf) {
        int batch = format.queryBatch();
        for (int first = 0; first < best.size(); first += batch) {
            try (var pins = new Pins()) {
                var searches = new ArrayList<List<Scan>>();
                for (int query = first; query < Math.min(first + batch, best.size()); query++) {
                    long[] ids = idsOf.apply(query);
                    List<int[]> chosen =
                            parts.stream().map(part -> part.rowsOf(ids)).toList();
                    searches.add(scansOf(
                            pins, chosen, false, format.queries(queries, query, 1), best.subList(query, query + 1)));
                }
                searches.removeIf(List::isEmpty);
                backend().scanEach(searches);
            }
        }
    }

    /** A scan of each part that has rows to take. */
    private List<Scan> scansOf(Pins pins, List<int[]> chosen, boolean prefilter, float[] padded, List<Selection> best) {
        int[] counts = IntStream.range(0, parts.size())
                .map(k -> chosen.get(k) == null ? parts.get(k).written() : chosen.get(k).length)
                .toArray();
        long total = IntStream.of(counts).asLongStream().sum();
        var scans = new ArrayList<Scan>();
        for (int k = 0; k < parts.size(); k++) {
            if (counts[k] > 0) {
                boolean pays = prefilter && backend().prefilters(total, counts[k], (int) format.paddedBytes());
                scans.add(parts.get(k).segment().scanOf(pins, format, pays, chosen.get(k), counts[k], padded, best));
            }
        }
        return scans;
    }

    private Backend backend() {
        return Internals.engine(device).backend();
    }

    /** A row's elements, if it is there. */
    public Optional<float[]> vector(long id) {
        return partWith(id).map(part -> part.vector(format, part.rowOf(id)));
    }

    /** A row's name, if it is there and has one. */
    public Optional<String> name(long id) {
        return partWith(id).map(part -> part.name(part.rowOf(id)));
    }

    private Optional<Part> partWith(long id) {
        return parts.isEmpty() ? Optional.empty() : Optional.of(partAt(id)).filter(part -> part.rowOf(id) >= 0);
    }

    /** The last part that starts at or before an id, or else the first. */
    private Part partAt(long id) {
        int low = 0;
        for (int high = parts.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (parts.get(middle).segment().firstId() <= id) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return parts.get(low);
    }

    /**
     * The hits of a scan of these contents. A scan numbers a segment's rows from its first id on, with no gaps. Those numbers
     * stay below the next segment's and are ordered as the ids are, so ties fall as they would between ids.
     */
    public List<Selection.Hit> bestFirst(Selection selection) {
        return selection.bestFirst().stream()
                .map(hit -> {
                    Part part = partAt(hit.id());
                    return new Selection.Hit(
                            hit.rank(), part.id((int) (hit.id() - part.segment().firstId())));
                })
                .toList();
    }

    /** Keeps the segments until {@link #release}. Returns false if one of them has already been freed. */
    public boolean hold() {
        for (int k = 0; k < parts.size(); k++) {
            if (!parts.get(k).lifetime.acquire()) {
                parts.subList(0, k).forEach(part -> part.lifetime.release());
                return false;
            }
        }
        return true;
    }

    public void release() {
        parts.forEach(part -> part.lifetime.release());
    }

    /** Frees each segment that is not among some parts, once nobody holds it. */
    public void freeAllBut(List<Part> kept) {
        Set<?> staying = kept.stream().map(part -> part.lifetime).collect(Collectors.toSet());
        parts.stream().filter(part -> !staying.contains(part.lifetime)).forEach(part -> part.lifetime.close());
    }
}
