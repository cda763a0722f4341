package dev.halfulp.internal.cpu.schedule;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import java.lang.foreign.MemorySegment;

/**
 * One thread's part of a matrix product. For each block of terms it packs a strip of the right factor, and runs the left rows past
 * that a batch at a time. Those are read in place wherever their layout and type allow.
 */
final class ProductWorker {
    /** The most bytes of packed panels, for each byte of a vector. Processors with wider vectors have larger caches. */
    private static final int PANEL_BYTES = 4096;

    private static final int WIDEST_STRIP = 512;

    /** The most bytes of sums that wait for their next block. */
    private static final int SUMS_BYTES = 1 << 20;

    private static final int BATCH = 8 * Tile.ROWS;

    private final Factors factors;
    private final Epilogue epilogue;
    private final SharedLoops loops;
    private final Scratch scratch;
    private final Type stored;
    private final Type type;
    private final boolean inLanes;
    private final int block;
    private final Packer left;
    private final Packer right;
    private final TileGrid tiles;

    /** Null unless the product has one row. */
    private final RowProduct oneRow;

    /** Null unless there are so few columns that each is better off folded on its own. */
    private final Invocation fold;

    private final Invocation widen;

    /** Where the packed part of the right factor starts, and its columns and terms. */
    private long packed = -1;

    private int packedWidth;
    private int packedTerms;
    private MemorySegment panels;

    /** Where the batch of left rows lies, in bytes. */
    private MemorySegment rows;

    private long rowsOffset;
    private long rowsStride;

    ProductWorker(Contraction contraction, Factors factors, Epilogue epilogue, SharedLoops loops, Scratch scratch) {
        this.factors = factors;
        this.epilogue = epilogue;
        this.loops = loops;
        this.scratch = scratch;
        stored = contraction.operands();
        type = stored.arithmetic();
        inLanes = contraction.order() == Contraction.Order.LANES;
        block = block(contraction);
        left = new Packer(factors.left(), stored, loops, scratch);
        right = new Packer(factors.right(), stored, loops, scratch);
        tiles = new TileGrid(type, inLanes ? Tile.Order.LANES : Tile.Order.CHAIN, loops, scratch);
        oneRow = RowProduct.suits(contraction, factors) ? new RowProduct(factors, stored, loops, scratch) : null;
        fold = inLanes && factors.columns() < TileGrid.FEWEST_COLUMNS ? loops.foldOfArrays(type, 2) : null;
        widen = inLanes && fold == null ? loops.convert(type, Type.F64) : null;
    }

    private static int block(Contraction contraction) {
        return contraction.order() == Contraction.Order.LANES ? Summation.BLOCK : Contraction.BLOCK;
    }

    /** The most columns that {@link #multiply} takes: a number of whole panels. */
    static int widestStrip(Contraction contraction, Factors factors, Emitter emitter) {
        if (RowProduct.suits(contraction, factors)) {
            return RowProduct.STRIP;
        }
        Type type = contraction.operands().arithmetic();
        int panel = TileGrid.panelWidth(type, emitter);
        int fitting = PANEL_BYTES
                * Math.min(emitter.vectorBytes(), 64)
                / Math.min(factors.depth(), block(contraction))
                / type.bytes();
        return Math.max(Math.min(fitting, WIDEST_STRIP) / panel, 1) * panel;
    }

    /** Computes a rectangle of one product's result, and runs the epilogue on it. */
    void multiply(int batch, int firstRow, int rowCount, int column, int width) {
        if (oneRow != null) {
            epilogue.run(batch, 0, 1, column, width, oneRow.multiply(batch, column, width), 0, 0);
            return;
        }
        int lanes = loops.emitter.vectorBytes() / type.bytes();
        int padded = fold != null ? width : Math.ceilDiv(width, lanes) * lanes;
        int waiting = SUMS_BYTES / padded / (inLanes ? 4 * Double.BYTES : type.bytes());
        int most = Math.min(factors.depth() <= block ? BATCH : Math.ceilDiv(waiting, BATCH) * BATCH, rowCount);
        for (int row = firstRow; row < firstRow + rowCount; row += most) {
            int count = Math.min(most, firstRow + rowCount - row);
            if (inLanes) {
                inLanes(batch, row, count, column, width, padded);
            } else {
                inChains(batch, row, count, column, width, padded);
            }
        }
    }

    private void inChains(int batch, int row, int rowCount, int column, int width, int padded) {
        long stride = (long) padded * type.bytes();
        MemorySegment sums = scratch.area(Scratch.Area.SUMS, rowCount * stride);
        for (int start = 0; start < factors.depth(); start += block) {
            int terms = Math.min(factors.depth() - start, block);
            pack(factors.right().position(batch, column, start), width, padded, terms, terms);
            for (int done = 0; done < rowCount; done += BATCH) {
                int count = Math.min(BATCH, rowCount - done);
                locate(factors.left().position(batch, row + done, start), count, terms, terms);
                tiles.sums(sums, done * stride, stride, start > 0);
                tiles.run(count, padded, terms);
                if (start + terms == factors.depth()) {
                    epilogue.run(batch, row + done, count, column, width, sums, done * stride, stride);
                }
            }
        }
    }

    private void inLanes(int batch, int row, int rowCount, int column, int width, int padded) {
        long stride = (long) padded * Double.BYTES;
        var sums = new PairwiseRows(
                Type.F64, Math.ceilDiv(factors.depth(), block), (long) rowCount * padded, loops, scratch);
        sums.start((long) rowCount * padded);
        for (int start = 0; start < factors.depth(); start += block) {
            int terms = Math.min(factors.depth() - start, block);
            int length = fold != null ? terms : Math.ceilDiv(terms, Summation.LANES) * Summation.LANES;
            pack(factors.right().position(batch, column, start), width, padded, terms, length);
            for (int done = 0; done < rowCount; done += BATCH) {
                int count = Math.min(BATCH, rowCount - done);
                locate(factors.left().position(batch, row + done, start), count, terms, length);
                if (factors.left().outerStride() == terms) {
                    tiles.ahead(
                            left.source,
                            factors.left().position(batch, row + done + count, 0) * stored.bytes(),
                            (long) terms * stored.bytes());
                }
                if (fold != null) {
                    foldEach(count, width, terms, sums.memory(), sums.next() + done * stride);
                } else {
                    MemorySegment narrow = scratch.area(Scratch.Area.LANES, (long) BATCH * padded * type.bytes());
                    tiles.sums(narrow, 0, (long) padded * type.bytes(), false);
                    tiles.run(count, padded, length);
                    widen.point(0, narrow, 0, 0);
                    widen.point(1, sums.memory(), sums.next() + done * stride, 0);
                    widen.run(1, (long) count * padded, scratch);
                }
            }
            sums.push();
        }
        sums.finish();
        epilogue.run(batch, row, rowCount, column, width, sums.memory(), 0, stride);
    }

    private void foldEach(int count, int width, int terms, MemorySegment sums, long offset) {
        fold.point(0, rows, rowsOffset, rowsStride);
        for (int column = 0; column < width; column++) {
            fold.point(1, panels, (long) column * terms * type.bytes(), 0);
            fold.point(2, sums, offset + (long) column * Double.BYTES, (long) width * Double.BYTES);
            fold.run(count, terms, scratch);
        }
    }

    /** Packs a block of a strip, unless it is the one that was packed last. */
    private void pack(long position, int width, int padded, int terms, int length) {
        if (position == packed && width == packedWidth && terms == packedTerms) {
            return;
        }
        packed = position;
        packedWidth = width;
        packedTerms = terms;
        panels = scratch.area(Scratch.Area.PANELS, (long) padded * length * type.bytes());
        if (fold != null) {
            right.lines(position, width, terms, panels, terms);
            return;
        }
        right.panels(position, width, padded, terms, panels, length, inLanes);
        int panel = TileGrid.panelWidth(type, loops.emitter);
        long panelBytes = (long) panel * length * type.bytes();
        tiles.panels(panels, 0, panelBytes, padded / panel * panelBytes);
    }

    private void locate(long position, int count, int terms, int length) {
        if (stored == type && factors.left().depthStride() == 1 && terms == length) {
            rows = left.source;
            rowsOffset = position * type.bytes();
            rowsStride = factors.left().outerStride() * type.bytes();
        } else {
            rowsOffset = 0;
            rowsStride = (long) length * type.bytes();
            rows = scratch.area(Scratch.Area.ROWS, BATCH * rowsStride);
            left.lines(position, count, terms, rows, length);
        }
        tiles.left(rows, rowsOffset, rowsStride);
    }
}
