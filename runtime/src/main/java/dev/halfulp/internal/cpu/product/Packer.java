package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Tile;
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

    private static final int COPIED = 64;

    final MemorySegment source;
    private final Factors.Factor factor;
    private final Type stored;
    private final Type type;
    private final SharedLoops loops;
    private final Scratch scratch;
    private Invocation convert;
    private Invocation transpose;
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

    /** Writes the zeros that fill some {@link #panels} up to a padded width and a length. */
    void pad(int columns, int padded, int terms, MemorySegment target, int length) {
        if (terms < length || columns < padded) {
            int panel = TileGrid.panelWidth(type, loops.emitter);
            int first = terms < length ? 0 : columns / panel * panel;
            clear(target, (long) first * length, 0, 1, (padded - first) * length);
        }
    }

    /**
     * Lays some columns out in panels of a padded width and a length, from a position on.
     *
     * @param inTurns whether the rows of a panel are in the order of {@link Tile#lane}
     */
    void panels(long position, int columns, int padded, int terms, MemorySegment target, int length, boolean inTurns) {
        int panel = TileGrid.panelWidth(type, loops.emitter);
        int groups = inTurns ? Summation.LANES : factor.outerStride() == 1 ? Math.ceilDiv(terms, COPIED) : 1;
        int together = inTurns ? length / Summation.LANES : groups == 1 ? terms : COPIED;
        int apart = inTurns ? Summation.LANES : 1;
        if (inTurns && factor.outerStride() != 1) {
            for (int column = 0; column < columns; column += panel) {
                transposeInTurns(
                        position + column * factor.outerStride(),
                        Math.min(panel, columns - column),
                        Math.min(panel, padded - column),
                        terms,
                        target.asSlice((long) column * length * type.bytes()),
                        length);
            }
            return;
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

    /** Transposes one panel with its terms in their own order, and then copies those of each lane to their turn. */
    private void transposeInTurns(long position, int columns, int width, int terms, MemorySegment target, int length) {
        long rowBytes = (long) width * type.bytes();
        MemorySegment aside = scratch.area(Scratch.Area.STAGED_PANEL, terms * rowBytes);
        copy(position, factor.depthStride(), factor.outerStride(), terms, columns, aside, 0, width);
        Invocation copy = loops.move(Move.COPY, type);
        for (int turn = 0; turn < Summation.LANES; turn++) {
            int lane = Tile.lane(turn);
            if (lane < terms) {
                copy.point(0, aside, lane * rowBytes, Summation.LANES * rowBytes);
                copy.point(1, target, turn * (length / Summation.LANES * rowBytes), rowBytes);
                copy.run(Math.ceilDiv(terms - lane, Summation.LANES), columns, scratch);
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

    /** Copies a rectangle whose rows, and whose elements within a row, lie some steps apart. One of those is 1. */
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
        } else if (Math.min(rows, width) >= loops.emitter.squareSide(stored)) {
            transpose(position, step, rows, width, target, offset, stride);
        } else {
            gather(position, rowStep, step, rows, width, target, offset, stride);
        }
    }

    /** Where the squares do not fill a side, one more line of them ends at its edge, and overlaps the others. */
    private void transpose(
            long position, long step, int rows, int width, MemorySegment target, long offset, long stride) {
        if (transpose == null) {
            transpose = loops.transpose(stored);
        }
        int side = loops.emitter.squareSide(stored);
        for (int doneColumns = 0; doneColumns < width; ) {
            int columns = doneColumns == 0 ? width & -side : side;
            int column = doneColumns == 0 ? 0 : width - side;
            for (int doneRows = 0; doneRows < rows; ) {
                int count = doneRows == 0 ? rows & -side : side;
                int row = doneRows == 0 ? 0 : rows - side;
                transpose.point(0, source, (position + column * step + row) * stored.bytes(), step * stored.bytes());
                transpose.point(1, target, (offset + row * stride + column) * type.bytes(), stride * type.bytes());
                transpose.run(columns, count, scratch);
                doneRows = row + count;
            }
            doneColumns = column + columns;
        }
    }

    private void gather(
            long position,
            long rowStep,
            long step,
            int rows,
            int width,
            MemorySegment target,
            long offset,
            long stride) {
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
