package dev.halfulp.internal.cpu.schedule;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;

/**
 * One thread's loops around the micro-kernel, for scans and for matrix products: a few left rows at a time, which stay in the
 * first-level cache, against every panel. Offsets and strides are in bytes.
 */
final class TileGrid {
    /** With fewer columns, so many lanes would idle that a sum in lanes is faster as a fold for each. */
    static final int FEWEST_COLUMNS = 5;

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

    TileGrid(Type type, Tile.Order order, SharedLoops loops, Scratch scratch) {
        this.type = type;
        this.order = order;
        this.loops = loops;
        this.scratch = scratch;
        lanes = loops.emitter.vectorBytes() / type.bytes();
        mostVectors = loops.emitter.tileVectors();
        kernels = new Invocation[Tile.ROWS + 1][mostVectors + 1];
        segments[Tile.AHEAD] = MemorySegment.NULL;
    }

    /** The columns of a whole panel. */
    static int panelWidth(Type type, Emitter emitter) {
        return emitter.tileVectors() * emitter.vectorBytes() / type.bytes();
    }

    void left(MemorySegment segment, long offset, long stride) {
        set(Tile.LEFT, segment, offset, stride);
    }

    /** Takes where the last panel starts too, in case it is narrower than the others. */
    void panels(MemorySegment segment, long offset, long stride, long last) {
        set(Tile.PANELS, segment, offset, stride);
        lastPanel = last;
    }

    void sums(MemorySegment segment, long offset, long stride, boolean added) {
        set(Tile.SUMS, segment, offset, stride);
        adds = added;
    }

    /** Asks for a stream of memory to be prefetched, at some bytes for each left row. */
    void ahead(MemorySegment segment, long offset, long bytes) {
        set(Tile.AHEAD, segment, offset, bytes);
    }

    /** Multiplies some rows of a length by columns that fill whole vectors. */
    void run(int rows, int columns, int length) {
        int panels = columns / lanes / mostVectors;
        int rest = columns / lanes % mostVectors;
        for (int row = 0; row < rows; ) {
            int count = Math.min(Tile.ROWS, rows - row);
            int tiles = (rows - row) / count;
            if (panels > 0) {
                Invocation kernel = kernel(row, tiles, count, mostVectors, 0, panels);
                kernel.point(Tile.PANELS, segments[Tile.PANELS], offsets[Tile.PANELS], strides[Tile.PANELS]);
                kernel.run(panels, length, scratch);
            }
            if (rest > 0) {
                Invocation kernel = kernel(row, tiles, count, rest, panels * mostVectors * lanes, 1);
                kernel.point(Tile.PANELS, segments[Tile.PANELS], lastPanel, 0);
                kernel.run(1, length, scratch);
            }
            row += tiles * count;
        }
    }

    private Invocation kernel(int row, int tiles, int rows, int vectors, int column, int panels) {
        if (kernels[rows][vectors] == null) {
            kernels[rows][vectors] = loops.tile(new Tile(type, rows, vectors, order));
        }
        Invocation kernel = kernels[rows][vectors];
        kernel.point(Tile.LEFT, segments[Tile.LEFT], offsets[Tile.LEFT] + row * strides[Tile.LEFT], strides[Tile.LEFT]);
        long sums = offsets[Tile.SUMS] + row * strides[Tile.SUMS] + (long) column * type.bytes();
        kernel.point(Tile.SUMS, segments[Tile.SUMS], sums, strides[Tile.SUMS]);
        long perTurn = column > 0 ? 0 : strides[Tile.AHEAD] * Tile.ROWS / Summation.LANES / panels;
        kernel.point(Tile.AHEAD, segments[Tile.AHEAD], offsets[Tile.AHEAD] + row * strides[Tile.AHEAD], perTurn);
        kernel.setScalar(Tile.ADDS, adds ? 1 : 0);
        kernel.setScalar(Tile.TILES, tiles);
        return kernel;
    }

    private void set(int array, MemorySegment segment, long offset, long stride) {
        segments[array] = segment;
        offsets[array] = offset;
        strides[array] = stride;
    }
}
