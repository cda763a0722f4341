package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;

/**
 * One thread's part of a product of integers. It codes a batch of left rows, which stays in the second-level cache, and streams the
 * panels of the right factor past that.
 */
final class IntegerWorker {
    /** The most terms at a time. */
    static final int SLAB = 8192;

    /** About the bytes of a batch's words. */
    private static final int BATCH_BYTES = 192 << 10;

    /** The columns whose sums go to the epilogue together. */
    private static final int CHUNK = 128;

    private final Factors factors;
    private final IntegerTile tile;
    private final Epilogue epilogue;
    private final SharedLoops loops;
    private final Scratch scratch;
    private final Coder left;

    /** Null if the right factor is coded already. */
    private final Coder right;

    private final Invocation[] kernels = new Invocation[Tile.ROWS];

    /** Where the strip in the scratch memory starts in the right factor, and its columns and terms. */
    private long coded = -1;

    private int codedWidth;
    private int codedTerms;

    /** Where the strip at hand lies, in bytes. */
    private MemorySegment panels;

    private long panelsOffset;
    private long panelBytes;

    IntegerWorker(
            Contraction contraction,
            IntegerTile tile,
            Factors factors,
            Epilogue epilogue,
            SharedLoops loops,
            Scratch scratch) {
        this.factors = factors;
        this.tile = tile;
        this.epilogue = epilogue;
        this.loops = loops;
        this.scratch = scratch;
        left = Coder.of(factors.left(), contraction.left(), tile, loops, scratch);
        right = factors.right().isCoded() ? null : Coder.of(factors.right(), contraction.right(), tile, loops, scratch);
    }

    /** Computes a rectangle of one product's result, which starts with a panel, and runs the epilogue on it. */
    void multiply(int batch, int firstRow, int rowCount, int column, int width) {
        int rowBytes = tile.words().count(Math.min(factors.depth(), SLAB)) * Integer.BYTES;
        int most = Math.clamp(BATCH_BYTES / rowBytes / Tile.ROWS, 8, 16) * Tile.ROWS;
        int even = Math.ceilDiv(Math.ceilDiv(rowCount, Math.ceilDiv(rowCount, most)), Tile.ROWS) * Tile.ROWS;
        for (long done = 0; done < rowCount; done += even) {
            for (long start = 0; start < factors.depth(); start += SLAB) {
                int rows = (int) Math.min(even, rowCount - done);
                multiplySlab(batch, firstRow + (int) done, rows, (int) start, column, width);
            }
        }
    }

    private void multiplySlab(int batch, int row, int rows, int start, int column, int width) {
        int terms = Math.min(factors.depth() - start, SLAB);
        int words = tile.words().count(terms);
        selectPanels(batch, start, terms, column, width);
        Invocation kernel = kernelOnRows(factors.left().position(batch, row, start), rows, terms);
        kernel.setScalar(IntegerTile.ADDS, start == 0 ? 0 : 1);
        boolean waits = factors.depth() > SLAB;
        boolean finishes = start + terms == factors.depth();
        int chunk = Math.ceilDiv(waits ? width : Math.min(width, CHUNK), tile.width()) * tile.width();
        long stride = (long) chunk * Integer.BYTES + HostMemory.ALIGNMENT;
        MemorySegment sums = scratch.area(Scratch.Area.SUMS, rows * stride);
        for (int first = 0, columns; first < width; first += columns) {
            columns = Math.min(chunk, width - first);
            kernel.point(IntegerTile.PANELS, panels, panelsOffset + first / tile.width() * panelBytes, panelBytes);
            kernel.point(IntegerTile.SUMS, sums, 0, stride);
            if (finishes && epilogue.resultsMatchSums()) {
                long offset = epilogue.offset(batch, row, column + first);
                kernel.point(IntegerTile.RESULTS, epilogue.results(), offset, epilogue.stride());
            } else {
                kernel.point(IntegerTile.RESULTS, sums, 0, stride);
            }
            kernel.run(Math.ceilDiv(columns, tile.width()), words, scratch);
            if (finishes) {
                epilogue.run(batch, row, rows, column + first, columns, sums, 0, stride);
            }
        }
    }

    /** Codes some left rows, and gives the micro-kernel that is pointed at them. */
    private Invocation kernelOnRows(long position, int rows, int terms) {
        long blocks = (long) rows * Math.ceilDiv(tile.words().count(terms), IntegerTile.BLOCK);
        long units = blocks * IntegerTile.ROW_BYTES;
        MemorySegment memory = scratch.area(Scratch.Area.CODED, units + blocks * Float.BYTES);
        left.rows(position, rows, terms, memory, units);
        int rest = rows % Tile.ROWS;
        if (kernels[rest] == null) {
            kernels[rest] = loops.integerTile(tile.withRest(rest));
        }
        Invocation kernel = kernels[rest];
        kernel.point(IntegerTile.LEFT, memory, 0, 0);
        kernel.point(IntegerTile.UNITS, memory, units, 0);
        kernel.setScalar(IntegerTile.TILES, rows / Tile.ROWS);
        kernel.setScalar(
                IntegerTile.PACE, Math.ceilDiv(IntegerTile.UNROLLED * tile.lineBytes(), Math.ceilDiv(rows, Tile.ROWS)));
        return kernel;
    }

    private void selectPanels(int batch, int start, int terms, int column, int width) {
        if (right == null) {
            panels = ((HostMemory) factors.right().memory()).segment();
            panelBytes = tile.panelBytes(tile.words().count(factors.depth()));
            panelsOffset = column / tile.width() * panelBytes + tile.panelBytes(start / tile.words().terms);
            return;
        }
        long position = factors.right().position(batch, column, start);
        if (position != coded || width != codedWidth || terms != codedTerms) {
            coded = position;
            codedWidth = width;
            codedTerms = terms;
            panelBytes = tile.panelBytes(tile.words().count(terms));
            panels = scratch.area(Scratch.Area.PANELS, Math.ceilDiv(width, tile.width()) * panelBytes);
            right.panels(position, width, terms, panels);
        }
    }
}
