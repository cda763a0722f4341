package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;

/**
 * One thread's loops around the micro-kernel, for scans and for matrix products: a few left rows at a time, which stay in the
 * first-level cache, against every panel. Offsets and strides are in bytes.
 */
public final class TileGrid {
    /** With fewer columns, so many lanes would idle that a sum in lanes is faster as a fold for each. */
    public static final int FEWEST_COLUMNS = 5;

    private final Type type;
    private final Tile.Order order;
    private final SharedLoops loops;
    private final Scratch scratch;
    private final int lanes;
    private final int mostVectors;

    /** By rows and by vectors. */
    private final Invocation[][] kernels;

    private final MemorySegment[] segments = new MemorySegment[Tile.ARRAYS];
    private final long[] offsets = new long[Tile.ARRAYS];
    private final long[] strides = new long[Tile.ARRAYS];
    private long lastPanel;

    private boolean adds;

    public TileGrid(Type type, Tile.Order order, SharedLoops loops, Scratch scratch) {
        this.type = type;
        this.order = order;
        this.loops = loops;
        this.scratch = scratch;
        lanes = loops.emitter.vectorBytes() / type.bytes();
        mostVectors = loops.emitter.tileVectors();
        kernels = new Invocation[Tile.ROWS + 1][mostVectors + 1];
        forgetPrefetches();
    }

    /** The columns of a whole panel. */
    static int panelWidth(Type type, Emitter emitter) {
        return emitter.tileVectors() * emitter.vectorBytes() / type.bytes();
    }

    public void left(MemorySegment segment, long offset, long stride) {
        set(Tile.LEFT, segment, offset, stride);
    }

    /** Takes where the last panel starts too, in case it is narrower than the others. */
    public void panels(MemorySegment segment, long offset, long stride, long last) {
        set(Tile.PANELS, segment, offset, stride);
        lastPanel = last;
    }

    public void sums(MemorySegment segment, long offset, long stride, boolean added) {
        set(Tile.SUMS, segment, offset, stride);
        adds = added;
    }

    /** Asks for the memory to be prefetched that the sums will end up in. Its elements are as large as they are. */
    void results(MemorySegment segment, long offset, long stride) {
        set(Tile.RESULTS, segment, offset, stride);
    }

    /** Asks for a stream of memory to be prefetched, at some bytes for each left row. */
    public void ahead(MemorySegment segment, long offset, long bytes) {
        set(Tile.AHEAD, segment, offset, bytes);
    }

    void forgetPrefetches() {
        set(Tile.AHEAD, MemorySegment.NULL, 0, 0);
        set(Tile.RESULTS, MemorySegment.NULL, 0, 0);
    }

    /** Multiplies some rows of a length by columns that fill whole vectors. */
    public void run(int rows, int columns, int length) {
        int panels = columns / lanes / mostVectors;
        int rest = columns / lanes % mostVectors;
        int turns = order == Tile.Order.CHAIN ? length : Summation.LANES;
        for (int row = 0; row < rows; ) {
            int count = Math.min(Tile.ROWS, rows - row);
            int tiles = (rows - row) / count;
            if (panels > 0) {
                Invocation kernel = kernel(row, tiles, count, mostVectors, 0, panels * turns);
                kernel.point(Tile.PANELS, segments[Tile.PANELS], offsets[Tile.PANELS], strides[Tile.PANELS]);
                kernel.run(panels, length, scratch);
            }
            if (rest > 0) {
                Invocation kernel = kernel(row, tiles, count, rest, panels * mostVectors * lanes, turns);
                kernel.point(Tile.PANELS, segments[Tile.PANELS], lastPanel, 0);
                kernel.run(1, length, scratch);
            }
            row += tiles * count;
        }
    }

    private Invocation kernel(int row, int tiles, int rows, int vectors, int column, int turns) {
        if (kernels[rows][vectors] == null) {
            kernels[rows][vectors] = loops.tile(new Tile(type, rows, vectors, order));
        }
        Invocation kernel = kernels[rows][vectors];
        pointAt(kernel, Tile.LEFT, Tile.LEFT, row, 0);
        pointAt(kernel, Tile.SUMS, Tile.SUMS, row, column);
        // A prefetch of no memory at all would walk the page tables each time.
        int results = segments[Tile.RESULTS].byteSize() == 0 ? Tile.SUMS : Tile.RESULTS;
        pointAt(kernel, Tile.RESULTS, results, row, column);
        long perTurn = column > 0 ? 0 : Math.ceilDiv(strides[Tile.AHEAD] * rows, turns);
        kernel.point(Tile.AHEAD, segments[Tile.AHEAD], offsets[Tile.AHEAD] + row * strides[Tile.AHEAD], perTurn);
        kernel.setScalar(Tile.ADDS, adds ? 1 : 0);
        kernel.setScalar(Tile.TILES, tiles);
        return kernel;
    }

    private void pointAt(Invocation kernel, int ofKernel, int array, int row, int column) {
        long offset = offsets[array] + row * strides[array] + (long) column * type.bytes();
        kernel.point(ofKernel, segments[array], offset, strides[array]);
    }

    private void set(int array, MemorySegment segment, long offset, long stride) {
        segments[array] = segment;
        offsets[array] = offset;
        strides[array] = stride;
    }
}
