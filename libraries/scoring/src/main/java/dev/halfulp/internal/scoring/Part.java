package dev.halfulp.internal.scoring;

import dev.halfulp.DType;
import dev.halfulp.internal.tensor.memory.Lifetime;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A segment as one state of an index sees it: the rows that are written, their ids, and which of them are removed. It never
 * changes, and the parts of successive states share their segment.
 */
public final class Part {
    private final Segment segment;

    /** Keeps the segment for the searches that began before it left the index. */
    final Lifetime lifetime;

    private final int written;

    /** The rows' ids in ascending order, or null if they count up from the segment's first id with no gaps. */
    private final long[] ids;

    /** Null if no row has one. */
    private final String[] names;

    private final BitSet removed;
    private final int size;

    /** Made by the first search that needs it. */
    private volatile int[] remaining;

    private Part(Segment segment, Lifetime lifetime, int written, long[] ids, String[] names, BitSet removed) {
        this.segment = segment;
        this.lifetime = lifetime;
        this.written = written;
        this.ids = ids;
        this.names = names;
        this.removed = removed;
        size = written - removed.cardinality();
    }

    /** Takes over a segment that is yet to be written. */
    static Part empty(Segment segment) {
        return new Part(segment, new Lifetime(segment::close), 0, null, null, new BitSet());
    }

    /** Takes over a segment that has a row for each id. */
    static Part full(Segment segment, long[] ids, String[] names) {
        return new Part(
                segment,
                new Lifetime(segment::close),
                ids.length,
                ids[ids.length - 1] - ids[0] == ids.length - 1 ? null : ids,
                names == null || Stream.of(names).allMatch(Objects::isNull) ? null : names,
                new BitSet());
    }

    /** This part with more rows, which have a name each or none. Earlier states share the names, but read only their own. */
    Part extended(int rows, List<String> newNames) {
        String[] all = names == null && !newNames.isEmpty() ? new String[segment.capacity()] : names;
        for (int k = 0; all != null && k < rows; k++) {
            all[written + k] = newNames.isEmpty() ? null : newNames.get(k);
        }
        return new Part(segment, lifetime, written + rows, ids, all, removed);
    }

    Part without(int[] rows) {
        var now = (BitSet) removed.clone();
        IntStream.of(rows).forEach(now::set);
        return new Part(segment, lifetime, written, ids, names, now);
    }

    public Segment segment() {
        return segment;
    }

    /** The number of rows that are written, removed ones included. */
    public int written() {
        return written;
    }

    /** The number of rows that remain. */
    int size() {
        return size;
    }

    long id(int row) {
        return ids == null ? segment.firstId() + row : ids[row];
    }

    /** The row that has an id and is not removed, or a negative number. */
    int rowOf(long id) {
        if (id < segment.firstId() || id > id(written - 1)) {
            return -1;
        }
        int row = ids == null ? (int) (id - segment.firstId()) : Arrays.binarySearch(ids, id);
        return row < 0 || removed.get(row) ? -1 : row;
    }

    /** The rows that are not removed, or null for all that are written. */
    public int[] remaining() {
        if (size < written && remaining == null) {
            remaining = remainingIn(0, written);
        }
        return remaining;
    }

    private int[] remainingIn(int from, int to) {
        return IntStream.range(from, to).filter(row -> !removed.get(row)).toArray();
    }

    /** The remaining rows that have one of some rising ids. */
    public int[] rowsOf(long[] wanted) {
        return Arrays.stream(wanted)
                .mapToInt(this::rowOf)
                .filter(row -> row >= 0)
                .toArray();
    }

    /** The remaining rows whose ids are set. */
    public int[] rowsOf(BitSet allowed) {
        int first = (int) Math.min(segment.firstId(), Integer.MAX_VALUE);
        BitSet inRange = allowed.get(first, (int) Math.min(id(written - 1) + 1, Integer.MAX_VALUE));
        if (ids == null) {
            inRange.andNot(removed);
            return inRange.stream().toArray();
        }
        return IntStream.range(0, written)
                .filter(row -> ids[row] < Integer.MAX_VALUE && inRange.get((int) ids[row] - first) && !removed.get(row))
                .toArray();
    }

    /** A row's name, or null. */
    String name(int row) {
        return names == null ? null : names[row];
    }

    float[] vector(RowFormat format, int row) {
        var stored = segment.rows().slice((long) row * format.stride(), format.dimension());
        if (format.storage() == DType.F32) {
            return stored.toFloatArray();
        }
        short[] halves = stored.toHalfArray();
        var floats = new float[halves.length];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = Float.float16ToFloat(halves[i]);
        }
        return floats;
    }

    /** The remaining rows. Each block is read from the device only when its turn comes. */
    Iterable<Block> blocks(RowFormat format) {
        int step = Block.mostRows(format);
        return () -> IntStream.range(0, Math.ceilDiv(written, step))
                .mapToObj(k -> remainingIn(k * step, Math.min((k + 1) * step, written)))
                .filter(rows -> rows.length > 0)
                .map(rows -> read(format, rows))
                .iterator();
    }

    private Block read(RowFormat format, int[] rows) {
        int first = rows[0];
        int span = rows[rows.length - 1] + 1 - first;
        MemorySegment padded = MemorySegment.ofArray(new byte[Math.toIntExact(span * format.paddedBytes())]);
        segment.rows()
                .slice((long) first * format.stride(), (long) span * format.stride())
                .copyTo(padded);
        double[] scales = format.cosines() ? segment.scales().slice(first, span).toDoubleArray() : null;
        return new Block(
                format,
                IntStream.of(rows).mapToLong(this::id).toArray(),
                scales == null
                        ? null
                        : IntStream.of(rows)
                                .mapToDouble(row -> scales[row - first])
                                .toArray(),
                Block.packed(
                        format,
                        padded,
                        IntStream.of(rows).mapToLong(row -> row - first).toArray()),
                names == null ? null : IntStream.of(rows).mapToObj(this::name).toArray(String[]::new));
    }
}
