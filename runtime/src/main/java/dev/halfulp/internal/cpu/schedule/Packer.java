package dev.halfulp.internal.cpu.schedule;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Copies parts of a factor into the layouts that a {@link Tile} reads, in the type of its arithmetic. It counts in elements. */
final class Packer {
    /** The rows of a factor that are read at a time. Many more would evict each other from the cache, or not be prefetched. */
    private static final int GATHERED = 8;

    private static final int COPIED = 16;

    final MemorySegment source;
    private final Factors.Factor factor;
    private final Type stored;
    private final Type type;
    private final SharedLoops loops;
    private final Scratch scratch;
    private Invocation convert;
    private Invocation gather;
    private Invocation fill;

    Packer(Factors.Factor factor, Type stored, SharedLoops loops, Scratch scratch) {
        this.factor = factor;
        this.stored = stored;
        this.loops = loops;
        this.scratch = scratch;
        source = ((HostMemory) factor.memory()).segment();
        type = stored.arithmetic();
    }

    /** Lays some rows or columns one after another, from a position on, and fills each up with zeros to a length. */
    void lines(long position, int lines, int terms, MemorySegment target, int length) {
        if (terms < length) {
            clear(target, terms, length, lines, length - terms);
        }
        copy(position, factor.outerStride(), factor.depthStride(), lines, terms, target, 0, length);
    }

    /**
     * Lays some columns out in panels, from a position on, with zeros up to a padded width and a length.
     *
     * @param inTurns whether the rows of a panel are in the order of {@link Tile#lane}
     */
    void panels(long position, int columns, int padded, int terms, MemorySegment target, int length, boolean inTurns) {
        int panel = TileGrid.panelWidth(type, loops.emitter);
        int groups = inTurns ? Summation.LANES : factor.outerStride() == 1 ? Math.ceilDiv(terms, COPIED) : 1;
        int together = inTurns ? length / Summation.LANES : groups == 1 ? terms : COPIED;
        int apart = inTurns ? Summation.LANES : 1;
        if (terms < length || columns < padded) {
            int first = terms < length ? 0 : columns / panel * panel;
            clear(target, (long) first * length, 0, 1, (padded - first) * length);
        }
        for (int group = 0; group < groups; group++) {
            int k = inTurns ? Tile.lane(group) : group * together;
            int rows = Math.min(together, Math.ceilDiv(terms - k, apart));
            for (int column = 0; column < columns && rows > 0; column += panel) {
                int width = Math.min(panel, padded - column);
                copy(
                        position + column * factor.outerStride() + k * factor.depthStride(),
                        apart * factor.depthStride(),
                        factor.outerStride(),
                        rows,
                        Math.min(panel, columns - column),
                        target,
                        (long) column * length + (long) group * together * width,
                        width);
            }
        }
    }

    private void clear(MemorySegment target, long offset, long stride, int rows, int width) {
        if (fill == null) {
            fill = loops.fill(type);
        }
        fill.point(0, target, offset * type.bytes(), stride * type.bytes());
        fill.run(rows, width, scratch);
    }

    /** Copies a rectangle whose rows, and whose elements within a row, lie some steps apart. */
    private void copy(
            long position,
            long rowStep,
            long step,
            int rows,
            int width,
            MemorySegment target,
            long offset,
            long stride) {
        if (step == 1 || width == 1) {
            convert(source, position * stored.bytes(), rowStep, rows, width, target, offset, stride);
            return;
        }
        long indexBytes = GATHERED * Long.BYTES;
        MemorySegment aside = scratch.area(
                Scratch.Area.GATHERED, indexBytes + (stored == type ? 0 : (long) rows * width * stored.bytes()));
        var indices = new long[GATHERED];
        for (int k = 0; k < GATHERED; k++) {
            indices[k] = k * step;
        }
        MemorySegment.copy(indices, 0, aside, ValueLayout.JAVA_LONG, 0, GATHERED);
        if (gather == null) {
            gather = loops.move(Move.GATHER, stored, Type.I64);
        }
        int bytes = stored.bytes();
        gather.point(Move.INDICES, aside, 0, 0);
        for (int first = 0; first < width; first += GATHERED) {
            gather.point(Move.SOURCE, source, (position + first * step) * bytes, rowStep * bytes);
            if (stored == type) {
                gather.point(Move.TARGET, target, (offset + first) * bytes, stride * bytes);
            } else {
                gather.point(Move.TARGET, aside, indexBytes + (long) first * bytes, (long) width * bytes);
            }
            gather.run(rows, Math.min(GATHERED, width - first), scratch);
        }
        if (stored != type) {
            convert(aside, indexBytes, width, rows, width, target, offset, stride);
        }
    }

    private void convert(
            MemorySegment from,
            long firstByte,
            long rowStep,
            int rows,
            int width,
            MemorySegment target,
            long offset,
            long stride) {
        if (convert == null) {
            convert = loops.convert(stored, type);
        }
        convert.point(0, from, firstByte, rowStep * stored.bytes());
        convert.point(1, target, offset * type.bytes(), stride * type.bytes());
        convert.run(rows, width, scratch);
    }
}
