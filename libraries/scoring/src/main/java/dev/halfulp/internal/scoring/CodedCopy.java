package dev.halfulp.internal.scoring;

import dev.halfulp.DType;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.prefilter.RowCoder;
import dev.halfulp.internal.spi.Backoff;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.tensor.memory.Engine;
import dev.halfulp.internal.tensor.memory.Pins;
import dev.halfulp.internal.tensor.memory.Storage;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The int8 copy of a segment's rows, if it has one. It is a cache: the device takes its memory back when it needs the room, and
 * the segment is then scanned in full. One thread at a time may change it, while any number search.
 */
public final class CodedCopy implements AutoCloseable {
    /** About the most elements that are coded at a time, which stay in the host's cache. */
    private static final int PIECE = 1 << 16;

    /** The fewest elements that are worth a thread. */
    private static final int LEAST_SHARE = 1 << 20;

    /** The centre is the mean of a sample: this many runs of this many rows, spread over the segment. */
    private static final int RUNS = 8;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record State(Storage storage, int rows, float[] centre) {}

    private final Backoff backoff = new Backoff();

    /** Null if there is no copy. */
    private volatile State state;

    /** Extends the copy to the whole panels among a segment's first rows, which must never change, if there is room for it. */
    public void extend(Segment segment, RowFormat format, int written) {
        int rows = written / Codes.PANEL * Codes.PANEL;
        if (state == null && rows > 0) {
            start(segment, format, rows);
        }
        State before = state;
        if (before == null || before.rows() >= rows) {
            return;
        }
        int panels = (rows - before.rows()) / Codes.PANEL;
        int threads = Internals.engine(segment.rows().device()).backend().hostThreads();
        int shares =
                Math.clamp((long) panels * Codes.PANEL * format.stride() / LEAST_SHARE, 1, Math.min(threads, panels));
        IntUnaryOperator start = share -> before.rows() + (int) ((long) panels * share / shares) * Codes.PANEL;
        long done = IntStream.range(0, shares)
                .parallel()
                .filter(share ->
                        tryToWrite(segment, format, before, start.applyAsInt(share), start.applyAsInt(share + 1)))
                .count();
        if (done == shares) {
            state = new State(before.storage(), rows, before.centre());
        }
    }

    /**
     * Codes some rows into the copy. Returns false if the copy is gone, or the device lacks the memory for a transfer.
     */
    private static boolean tryToWrite(Segment segment, RowFormat format, State copy, int from, int to) {
        try (var pins = new Pins()) {
            Optional<Memory> memory = pins.ofCache(copy.storage());
            memory.ifPresent(room -> write(segment, format, copy.centre(), from, to, room));
            return memory.isPresent();
        } catch (DeviceMemoryException _) {
            return false;
        }
    }

    private void start(Segment segment, RowFormat format, int rows) {
        Engine engine = Internals.engine(segment.rows().device());
        long words = (long) (segment.capacity() / Codes.PANEL) * Codes.panelWords(format.stride());
        Optional<Storage> storage = Storage.cache(engine, Type.I32, words);
        try {
            storage.ifPresent(room -> state = new State(room, 0, centre(segment, format, rows)));
        } finally {
            if (state == null) {
                storage.ifPresent(Storage::close);
            }
        }
    }

    private static float[] centre(Segment segment, RowFormat format, int rows) {
        var run = new Piece(format, RUNS);
        var sample = new Piece(format, RUNS * RUNS);
        for (int k = 0; k < RUNS; k++) {
            run.read(segment, rows / RUNS * k, RUNS);
            System.arraycopy(run.floats, 0, sample.floats, k * run.floats.length, run.floats.length);
            System.arraycopy(run.scales, 0, sample.scales, k * RUNS, RUNS);
        }
        return RowCoder.centreOf(sample.floats, sample.scales, format.stride());
    }

    private static void write(Segment segment, RowFormat format, float[] centre, int from, int to, Memory memory) {
        int most = Math.min(Math.ceilDiv(PIECE / Codes.PANEL, format.stride()) * Codes.PANEL, to - from);
        long panelBytes = (long) Codes.panelWords(format.stride()) * Integer.BYTES;
        var coder = new RowCoder(centre, format.distances());
        var piece = new Piece(format, most);
        var panels = new int[most / Codes.PANEL * Codes.panelWords(format.stride())];
        for (int first = from; first < to; first += most) {
            int count = Math.min(most, to - first);
            piece.read(segment, first, count);
            for (int row = 0; row < count; row++) {
                coder.code(piece.floats, row, piece.scales[row], panels);
            }
            memory.write(
                    first / Codes.PANEL * panelBytes,
                    MemorySegment.ofArray(panels).asSlice(0, count / Codes.PANEL * panelBytes));
        }
    }

    /** The copy, for as long as the pins are open, or null. */
    public Codes pinned(Pins pins) {
        State now = state;
        return now == null || now.rows() == 0
                ? null
                : pins.ofCache(now.storage())
                        .map(memory -> new Codes(memory, now.rows(), now.centre(), backoff))
                        .orElse(null);
    }

    boolean isEvicted() {
        try (var pins = new Pins()) {
            return state != null && pinned(pins) == null;
        }
    }

    /** Frees the copy once no search reads it. It can be made again. */
    @Override
    public void close() {
        State last = state;
        state = null;
        if (last != null) {
            last.storage().close();
        }
    }

    /** Some rows on the host, as floats. */
    private static final class Piece {
        final float[] floats;

        /** Each row's scale, which is 1 if the metric has none. */
        final double[] scales;

        private final short[] halves;
        private final RowFormat format;

        Piece(RowFormat format, int rows) {
            this.format = format;
            floats = new float[rows * format.stride()];
            halves = new short[format.storage() == DType.F16 ? floats.length : 0];
            scales = new double[rows];
            Arrays.fill(scales, 1);
        }

        void read(Segment segment, int first, int count) {
            MemorySegment target = halves.length > 0 ? MemorySegment.ofArray(halves) : MemorySegment.ofArray(floats);
            segment.rows()
                    .slice((long) first * format.stride(), (long) count * format.stride())
                    .copyTo(target.asSlice(0, count * format.paddedBytes()));
            for (int i = 0; i < halves.length; i++) {
                floats[i] = Float.float16ToFloat(halves[i]);
            }
            if (format.cosines()) {
                segment.scales()
                        .slice(first, count)
                        .copyTo(MemorySegment.ofArray(scales).asSlice(0, (long) count * Double.BYTES));
            }
        }
    }
}
