package dev.halfulp.internal.cpu.map;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Layout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Lays rectangles of one input out in its tile of scratch memory, row after row. */
final class Stager {
    private final Source source;
    private final SharedLoops loops;
    private final int bytes;

    /** Where the input's tile starts, and its table: the positions of a row's elements, or copies of the one row that it has. */
    private final long tile;

    private final long table;
    private long tableLength;

    private Invocation copy;
    private Invocation spread;
    private Invocation transpose;
    private Invocation gather;
    private Invocation fill;

    private Scratch scratch;
    private MemorySegment target;
    private long targetOffset;
    private long targetStride;

    Stager(Source source, SharedLoops loops, long tile, long table) {
        this.source = source;
        this.loops = loops;
        this.tile = tile;
        this.table = table;
        bytes = source.type.bytes();
    }

    /** Forgets what it has left in the scratch memory. */
    void reset() {
        tableLength = 0;
    }

    /** Has the next rectangle, which has some width, go after some elements of the tile. */
    void aim(MemorySegment tiles, long filled, long width, Scratch memory) {
        scratch = memory;
        target = tiles;
        targetOffset = tile + filled * bytes;
        targetStride = width * bytes;
    }

    /** Points a loop at runs with no gaps of an input that is alike in every row. That row is copied only until it fills them. */
    void pointAtRepeats(
            Invocation loop, int array, MemorySegment tiles, long start, long runs, long width, Scratch memory) {
        long column = start % source.columns;
        long rows = Math.ceilDiv(column + runs * width, source.columns);
        if (tableLength < rows) {
            aim(tiles, 0, source.columns, memory);
            copy(0, rows, source.columns, table);
            tableLength = rows;
        }
        loop.point(array, tiles, table + column * bytes, width * bytes);
    }

    /** Takes the rectangle whose first element has an index among the kernel's. */
    void copy(long start, long rows, long width) {
        if (source.access != Access.MASKED) {
            copy(source.position(start), rows, width, targetOffset);
            return;
        }
        fill = fill != null ? fill : loops.fill(source.type);
        fill.point(0, target, targetOffset, 0);
        fill.run(1, rows * width, scratch);

        Layout layout = source.layout;
        int last = layout.rank() - 1;
        long column = start % source.columns;
        long left = Math.max(layout.start(last) - column, 0);
        long right = Math.min(layout.end(last) - column, width);
        long row = last == 0 ? 0 : start / source.columns % layout.shape[last - 1];
        long top = last == 0 ? 0 : Math.max(layout.start(last - 1) - row, 0);
        long bottom = last == 0 ? 1 : Math.min(layout.end(last - 1) - row, rows);
        long first = start + top * source.columns + left;
        if (left < right && top < bottom && layout.holds(first)) {
            copy(source.position(first), bottom - top, right - left, targetOffset + top * targetStride + left * bytes);
        }
    }

    private void copy(long position, long rows, long width, long offset) {
        long rowStride = source.rowStride;
        if (rowStride < 0 && rows > 1) {
            for (long row = 0; row < rows; row++) {
                copy(position + row * rowStride, 1, width, offset + row * targetStride);
            }
            return;
        } else if (source.isTransposed() && bytes >= Float.BYTES && Math.min(rows, width) >= squareSide()) {
            transpose(position, rows, width, offset);
            return;
        }
        Invocation mover;
        if (source.columnStride == 0) {
            mover = spread = spread != null ? spread : loops.move(Move.SPREAD, source.type);
        } else if (source.columnStride == 1) {
            mover = copy = copy != null ? copy : loops.move(Move.COPY, source.type);
        } else {
            mover = gatherer(Type.I64);
            writeTable(width);
            mover.point(Move.INDICES, target, table, 0);
        }
        source.point(mover, Move.SOURCE, position, Math.max(rowStride, 0));
        mover.point(
                source.columnStride == 0 || source.columnStride == 1 ? 1 : Move.TARGET, target, offset, targetStride);
        // Stores under a mask are slow. Each short row is spread over whole vectors, and the next overwrites what is
        // too much.
        boolean overruns = source.columnStride == 0 && source.access != Access.MASKED;
        mover.run(rows, overruns ? Math.max(width, 2L * loops.emitter.vectorBytes() / Float.BYTES) : width, scratch);
    }

    private void writeTable(long width) {
        for (; tableLength < width; tableLength++) {
            target.set(ValueLayout.JAVA_LONG, table + tableLength * Long.BYTES, tableLength * source.columnStride);
        }
    }

    /** A transposition only moves bits, so integers take that of the floats of their size. */
    private Type transposedType() {
        return bytes == Float.BYTES ? Type.F32 : Type.F64;
    }

    private int squareSide() {
        return loops.emitter.squareSide(transposedType());
    }

    /** Where the squares do not fill a side, one more line of them ends at its edge, and overlaps the others. */
    private void transpose(long position, long rows, long width, long offset) {
        transpose = transpose != null ? transpose : loops.transpose(transposedType());
        int side = squareSide();
        for (long column = 0, columns = width & -side; ; column = width - side, columns = side) {
            for (long row = 0, count = rows & -side; ; row = rows - side, count = side) {
                source.point(transpose, 0, position + column * source.columnStride + row, source.columnStride);
                transpose.point(1, target, offset + row * targetStride + column * bytes, targetStride);
                transpose.run(columns, count, scratch);
                if (row + count == rows) {
                    break;
                }
            }
            if (column + columns == width) {
                return;
            }
        }
    }

    /** The loop of {@link #gather}, which the caller points at the indices. */
    Invocation gatherer(Type indexType) {
        gather = gather != null ? gather : loops.move(Move.GATHER, source.type, indexType);
        return gather;
    }

    void gather(long start, long rows, long width) {
        source.point(gather, Move.SOURCE, source.position(start), source.rowStride);
        gather.point(Move.TARGET, target, targetOffset, targetStride);
        gather.run(rows, width, scratch);
    }

    void gatherRows(long start, long rows, long width, Source indices) {
        long first = source.offset + source.position(start);
        long firstIndex = indices.offset + indices.position(start);
        for (long row = 0; row < rows; row++) {
            long at = firstIndex + row * indices.rowStride;
            long index = indices.type == Type.I32
                    ? indices.segment.getAtIndex(ValueLayout.JAVA_INT, at)
                    : indices.segment.getAtIndex(ValueLayout.JAVA_LONG, at);
            MemorySegment.copy(
                    source.segment,
                    (first + row * source.rowStride + index) * bytes,
                    target,
                    targetOffset + row * targetStride,
                    width * bytes);
        }
    }
}
