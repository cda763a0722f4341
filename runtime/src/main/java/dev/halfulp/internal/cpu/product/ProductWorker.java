package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.PairwiseRows;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import java.lang.foreign.MemorySegment;

/**
 * One thread's part of a matrix product. For each slab of terms it takes a packed strip of the right factor, and runs the left
 * rows past that a batch at a time. Those are read in place wherever their layout and type allow.
 */
final class ProductWorker {
    /** The most bytes of packed panels, for each byte of a vector. Processors with wider vectors have larger caches, and Arm's count as AVX2's. */
    private static final int PANEL_BYTES = 8192;

    private static final int WIDEST_STRIP = 512;

    /** The most bytes of sums that wait for their next slab. */
    private static final int SUMS_BYTES = 1 << 20;

    private static final int BATCH = 8 * Tile.ROWS;

    /** About the bytes of a batch's sums, where its rows are short. */
    private static final int BATCH_BYTES = 24 << 10;

    private final Factors factors;
    private final Epilogue epilogue;
    private final Route route;
    private final SharedLoops loops;
    private final Scratch scratch;
    private final Type stored;
    private final Type type;
    private final boolean inLanes;
    private final Packer left;
    private final TileGrid tiles;

    /** The right factor is read by exactly one of these: as it lies, for a single row; */
    private final RowProduct oneRow;

    /** as columns that are folded each on its own, if they are too few for a tile in lanes; */
    private final Packer fewColumns;

    /** or in panels. */
    private final Panels panels;

    private final Invocation fold;
    private final Invocation widen;

    /** Where the batch of left rows lies, in bytes. */
    private MemorySegment rows;

    private long rowsOffset;
    private long rowsStride;

    /** The first of some whole small products whose sums lie one under the other and wait for the epilogue, and their rows. */
    private int firstStacked;

    private int stackedRows;

    /** What becomes of the sums. */
    enum Route {
        /** They go to the epilogue. */
        PLAIN,
        /** Tiles of whole vectors add them up in the result itself, and the epilogue is left out. */
        DIRECT,
        /** The factors of sums in lanes have changed places, so the sums are transposed for the epilogue. */
        SWAPPED
    }

    ProductWorker(
            Contraction contraction,
            Factors factors,
            Epilogue epilogue,
            Route route,
            SharedLoops loops,
            Scratch scratch) {
        this.factors = factors;
        this.epilogue = epilogue;
        this.route = route;
        this.loops = loops;
        this.scratch = scratch;
        stored = contraction.left();
        type = stored.arithmetic();
        inLanes = contraction.order() == Contraction.Order.LANES;
        left = new Packer(factors.left(), stored, loops, scratch);
        tiles = new TileGrid(type, inLanes ? Tile.Order.LANES : Tile.Order.CHAIN, loops, scratch);
        boolean folds = inLanes && factors.columns() < TileGrid.FEWEST_COLUMNS;
        oneRow = RowProduct.suits(contraction, factors, loops.emitter)
                ? new RowProduct(factors, stored, loops, scratch)
                : null;
        fewColumns = folds ? new Packer(factors.right(), stored, loops, scratch) : null;
        panels = oneRow == null && !folds ? new Panels(contraction, factors, loops, scratch) : null;
        fold = folds ? loops.foldOfArrays(type, 2) : null;
        widen = inLanes && !folds ? loops.convert(type, Type.F64) : null;
    }

    /** The most columns that {@link #multiply} takes: a number of whole panels. */
    static int widestStrip(Contraction contraction, Factors factors, Emitter emitter) {
        if (RowProduct.suits(contraction, factors, emitter)) {
            return RowProduct.STRIP;
        }
        Type type = contraction.left().arithmetic();
        int panel = TileGrid.panelWidth(type, emitter);
        // Columns that lie in one piece are read as quickly in a narrow strip, which is all that a few rows need.
        boolean narrow = factors.rows() <= BATCH && factors.right().outerStride() != 1;
        int fitting = (narrow ? PANEL_BYTES / 8 : PANEL_BYTES)
                * Math.clamp(emitter.vectorBytes(), 32, 64)
                / Math.min(factors.depth(), Panels.SLAB)
                / type.bytes();
        return Math.max(Math.min(fitting, WIDEST_STRIP) / panel, 1) * panel;
    }

    /** Computes a rectangle of one product's result, and runs the epilogue on it. */
    void multiply(int batch, int firstRow, int rowCount, int column, int width) {
        if (oneRow != null) {
            epilogue.run(batch, 0, 1, column, width, oneRow.multiply(batch, column, width), 0, 0);
            return;
        }
        int padded = fold != null ? width : panels.padded(width);
        if (stacks(rowCount, width, padded)) {
            stack(batch, padded);
            return;
        }
        int waiting = Math.ceilDiv(SUMS_BYTES / padded / (inLanes ? 4 * Double.BYTES : type.bytes()), BATCH) * BATCH;
        int most = factors.depth() > Panels.SLAB
                ? waiting
                : inLanes ? rowsFilling((long) padded * Double.BYTES) : rowCount;
        for (int row = firstRow; row < firstRow + rowCount; row += Math.min(most, firstRow + rowCount - row)) {
            int count = Math.min(most, firstRow + rowCount - row);
            if (inLanes) {
                inLanes(batch, row, count, column, width, padded);
            } else {
                inChains(batch, row, count, column, width, padded);
            }
        }
    }

    /** Runs the epilogue on the sums that still wait for it. */
    void finish() {
        if (stackedRows > 0) {
            long stride = (long) panels.padded(factors.columns()) * type.bytes();
            epilogue.run(firstStacked, 0, stackedRows, 0, factors.columns(), stackedSums(stride), 0, stride);
            stackedRows = 0;
        }
    }

    /** Whether a rectangle is a whole product that is so small, as a head of a short text is, that several should share an epilogue. */
    private boolean stacks(int rowCount, int width, int padded) {
        return !inLanes
                && (route != Route.DIRECT || width < padded)
                && rowCount == factors.rows()
                && width == factors.columns()
                && rowCount <= BATCH
                && factors.depth() <= Panels.SLAB
                && factors.batches() > 1;
    }

    private void stack(int batch, int padded) {
        long stride = (long) padded * type.bytes();
        if (stackedRows + factors.rows() > rowsFilling(stride)) {
            finish();
        }
        firstStacked = stackedRows == 0 ? batch : firstStacked;
        panels.select(batch, 0, 0, factors.columns());
        panels.point(tiles, 0, padded);
        locate(factors.left().position(batch, 0, 0), factors.rows(), factors.depth(), factors.depth());
        tiles.sums(stackedSums(stride), stackedRows * stride, stride, false);
        tiles.run(factors.rows(), padded, factors.depth());
        stackedRows += factors.rows();
    }

    private MemorySegment stackedSums(long stride) {
        return scratch.area(Scratch.Area.SUMS, rowsFilling(stride) * stride);
    }

    /** The whole batches of rows whose sums take about {@link #BATCH_BYTES}. */
    private static int rowsFilling(long rowBytes) {
        return Math.max((int) (BATCH_BYTES / rowBytes) / BATCH, 1) * BATCH;
    }

    private void inChains(int batch, int row, int rowCount, int column, int width, int padded) {
        boolean direct = route == Route.DIRECT && width == padded;
        boolean wait = direct || factors.depth() > Panels.SLAB;
        long stride = direct ? epilogue.stride() : (long) padded * type.bytes();
        // Rows are batched so that what is made of them, a copy or their sums, is still in the cache when it is used.
        int most = !readsLeftInPlace() ? BATCH : direct ? rowCount : rowsFilling(stride);
        MemorySegment sums = direct
                ? epilogue.results()
                : scratch.area(Scratch.Area.SUMS, (wait ? rowCount : Math.min(most, rowCount)) * stride);
        for (int start = 0; start < factors.depth(); start += Panels.SLAB) {
            int terms = Math.min(factors.depth() - start, Panels.SLAB);
            boolean finishes = !direct && start + terms == factors.depth();
            panels.select(batch, start, column, width);
            for (int done = 0, count; done < rowCount; done += count) {
                // The first rows meet prepacked panels before the cache has them. They take one at a time, and prefetch
                // the next.
                boolean streams = panels.arePrepacked() && done == 0;
                count = Math.min(streams ? BATCH : most, rowCount - done);
                int together = streams ? TileGrid.panelWidth(type, loops.emitter) : padded;
                long offset = direct ? epilogue.offset(batch, row + done, column) : wait ? done * stride : 0;
                locate(factors.left().position(batch, row + done, start), count, terms, terms);
                for (int first = 0; first < padded; first += together) {
                    int columns = Math.min(together, padded - first);
                    tiles.sums(sums, offset + (long) first * type.bytes(), stride, start > 0);
                    panels.point(tiles, first, columns);
                    if (streams) {
                        panels.prefetchNext(tiles, first, count);
                    }
                    if (finishes && epilogue.resultsMatchSums()) {
                        tiles.results(
                                epilogue.results(),
                                epilogue.offset(batch, row + done, column + first),
                                epilogue.stride());
                    }
                    tiles.run(count, columns, terms);
                    tiles.forgetPrefetches();
                }
                if (finishes) {
                    epilogue.run(batch, row + done, count, column, width, sums, offset, stride);
                }
            }
        }
    }

    private void inLanes(int batch, int row, int rowCount, int column, int width, int padded) {
        long stride = (long) padded * Double.BYTES;
        var sums = new PairwiseRows(
                Type.F64, Math.ceilDiv(factors.depth(), Panels.SLAB), (long) rowCount * padded, loops, scratch);
        sums.start((long) rowCount * padded);
        for (int start = 0; start < factors.depth(); start += Panels.SLAB) {
            int terms = Math.min(factors.depth() - start, Panels.SLAB);
            int length = fold != null ? terms : panels.length(terms);
            if (fold != null) {
                MemorySegment columns = scratch.area(Scratch.Area.PANELS, (long) width * terms * type.bytes());
                fewColumns.lines(factors.right().position(batch, column, start), width, terms, columns, terms);
            } else {
                panels.select(batch, start, column, width);
                panels.point(tiles, 0, padded);
            }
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
        if (route == Route.SWAPPED) {
            epilogue.runTransposed(
                    batch,
                    /* column= */ row,
                    /* width= */ rowCount,
                    /* row= */ column,
                    /* rows= */ width,
                    sums.memory(),
                    stride);
        } else {
            epilogue.run(batch, row, rowCount, column, width, sums.memory(), 0, stride);
        }
    }

    private void foldEach(int count, int width, int terms, MemorySegment sums, long offset) {
        MemorySegment columns = scratch.area(Scratch.Area.PANELS, (long) width * terms * type.bytes());
        fold.point(0, rows, rowsOffset, rowsStride);
        for (int column = 0; column < width; column++) {
            fold.point(1, columns, (long) column * terms * type.bytes(), 0);
            fold.point(2, sums, offset + (long) column * Double.BYTES, (long) width * Double.BYTES);
            fold.run(count, terms, scratch);
        }
    }

    private boolean readsLeftInPlace() {
        return stored == type && factors.left().depthStride() == 1;
    }

    private void locate(long position, int count, int terms, int length) {
        if (readsLeftInPlace() && terms == length) {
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
