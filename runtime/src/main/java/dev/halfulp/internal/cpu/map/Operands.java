package dev.halfulp.internal.cpu.map;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;

/**
 * Points a loop at a kernel's inputs. They are read where they lie if a stride from row to row can describe them. Otherwise they
 * are staged: each that is not dense is laid out in scratch memory, a tile at a time.
 */
public final class Operands {
    /** The most elements that are staged, or whose terms are stored, at a time. */
    public static final int TILE = 2048;

    /**
     * A few lines more than a tile, because a load waits for any store whose address has the same low 12 bits. A short row that is
     * spread may run on into those.
     */
    public static final long TILE_BYTES = TILE * Long.BYTES + 5 * HostMemory.ALIGNMENT;

    /** The rows of a tile that is transposed. They take whole cache lines of the source. */
    static final int BLOCK_ROWS = 16;

    /** Shorter rows leave so many lanes idle that staging pays. */
    private static final int SHORTEST_ROW = 8;

    /** Staging pays below this length for a kernel whose staged inputs are alike in every row, and so are staged only once. */
    private static final int SHORTEST_REPEATED_ROW = 32;

    /** Stands for each row that a mask hides. */
    private static final MemorySegment ZEROS = Arena.global().allocate(TILE_BYTES, HostMemory.ALIGNMENT);

    private final Kernel kernel;
    private final SharedLoops loops;
    private final int inputs;
    private final Source[] arrays;
    private final Stager[] stagers;
    private final boolean dense;
    private final boolean needsStaging;
    private final int shortestRow;

    private Arguments arguments;
    private Scratch scratch;
    private boolean staged;
    private boolean flat;
    private boolean transposes;

    /** Whether inputs are read where they lie although masks hide some of their rows. */
    private boolean skipsRows;

    /** How many rows in turn lie a fixed stride apart in every array. */
    private long plane;

    public Operands(Kernel kernel, SharedLoops loops) {
        this.kernel = kernel;
        this.loops = loops;
        inputs = kernel.access().size();
        List<Type> types = kernel.arrayTypes();
        arrays = new Source[types.size()];
        for (int array = 0; array < arrays.length; array++) {
            arrays[array] = new Source(kernel.access(array), types.get(array));
        }
        stagers = new Stager[inputs];
        boolean allDense = true;
        boolean anyApart = false;
        boolean allRepeat = true;
        for (Access each : kernel.access()) {
            allDense &= each == Access.DENSE;
            allRepeat &= each == Access.DENSE || each == Access.PER_COLUMN;
            anyApart |= isApart(each);
        }
        dense = allDense;
        needsStaging = anyApart;
        // A fold goes a row at a time in any case.
        boolean foldsRows = kernel.span() == Kernel.Span.ROW && loops.emitter.fuses(kernel.routine(), new BitSet());
        shortestRow = foldsRows ? 0 : allRepeat ? SHORTEST_REPEATED_ROW : SHORTEST_ROW;
    }

    private static boolean isApart(Access access) {
        return access.gathers() || access == Access.STRIDED || access == Access.MASKED;
    }

    public void bind(Arguments next, Scratch memory) {
        arguments = next;
        scratch = memory;
        plane = Long.MAX_VALUE;
        transposes = false;
        skipsRows = needsStaging && kernel.kind() == Kernel.Kind.MAP && kernel.rank() > 1 && next.columns() <= TILE;
        for (int array = 0; array < arrays.length; array++) {
            Source source = arrays[array];
            source.bind(next, array);
            if (kernel.rank() > 2 && source.layout != null) {
                plane = source.layout.shape[kernel.rank() - 2];
            }
            transposes |= source.isTransposed();
            skipsRows &= !isApart(source.access) || source.masksWholeRows();
            if (array < inputs && stagers[array] != null) {
                stagers[array].reset();
            }
        }
        // The blocks of a reduction of everything, and the tiles of a scatter, pay no heed to where rows end.
        boolean crossesRows = kernel.kind() != Kernel.Kind.MAP && kernel.span() == Kernel.Span.ALL;
        staged = !dense && ((needsStaging && !skipsRows) || crossesRows || next.columns() < shortestRow);
        skipsRows &= !staged;
        boolean inBlocks = transposes && kernel.kind() == Kernel.Kind.MAP && next.columns() > TILE / BLOCK_ROWS;
        flat = (dense || staged) && !inBlocks && kernel.written() == Access.DENSE;
    }

    public boolean isStaged() {
        return staged;
    }

    /** Whether a run may go on past the end of a row of the matrix. */
    public boolean isFlat() {
        return flat;
    }

    /** The length of the runs that come next in a range: whole rows where they fit, and else the rest of one. */
    long width(long start, long end) {
        return Math.min(arguments.columns() - start % arguments.columns(), end - start);
    }

    /** How many runs of that width follow each other in the range, a fixed stride apart. */
    long rows(long start, long end, long width) {
        return width == arguments.columns() ? withinPlane(start, (end - start) / width) : 1;
    }

    /** How many of some runs, which start a pitch apart, one call of a loop can take. */
    public long evenRuns(long start, long runs, long pitch) {
        return staged || pitch != arguments.columns() ? runs : withinPlane(start, runs);
    }

    private long withinPlane(long start, long rows) {
        long even = plane == Long.MAX_VALUE ? rows : Math.min(rows, plane - start / arguments.columns() % plane);
        for (int input = 0; skipsRows && input < inputs; input++) {
            even = arrays[input].access == Access.MASKED ? Math.min(even, arrays[input].rowsToEdgeOfMask(start)) : even;
        }
        return even;
    }

    /** The width of the blocks in which a map takes a rectangle. */
    long blockWidth(long rows, long width) {
        return !staged ? width : Math.min(width, transposes ? TILE / Math.min(rows, BLOCK_ROWS) : TILE);
    }

    /**
     * Points a loop at the inputs of some runs of elements that start a pitch apart. Unless the inputs are dense, or are staged and the
     * runs have no gaps, those are in consecutive rows of the matrix or all in one. What is staged fits in a tile.
     */
    public void point(Invocation loop, long start, long runs, long width, long pitch) {
        for (int input = 0; input < inputs; input++) {
            if (arguments.memory(input) == null) {
                // The sums of a product, which its schedule supplies.
                continue;
            }
            if (arrays[input].access == Access.DENSE || !staged) {
                pointInPlace(loop, input, input, start, pitch);
                continue;
            }
            if (arrays[input].access == Access.PER_COLUMN
                    && arguments.columns() <= TILE / 4
                    && (pitch == width || runs == 1)) {
                stager(input).pointAtRepeats(loop, input, tiles(), start, runs, width, scratch);
                continue;
            }
            // Indices are read only by the staging of the next input.
            if (input + 1 == inputs || !arrays[input + 1].access.gathers()) {
                stage(input, start, runs, width, pitch);
            }
            loop.point(input, tiles(), input * TILE_BYTES, width * arrays[input].type.bytes());
        }
        for (int slot = 0; slot < kernel.routine().scalars().size(); slot++) {
            loop.setScalar(slot, arguments.scalar(slot));
        }
    }

    /** Points an array of a loop at the runs of one of the kernel's, where they lie. */
    void pointInPlace(Invocation loop, int ofLoop, int ofKernel, long start, long pitch) {
        Source source = arrays[ofKernel];
        if (source.access == Access.MASKED && !source.layout.holds(start)) {
            loop.point(ofLoop, ZEROS, 0, 0);
            return;
        }
        long stride = pitch == arguments.columns() ? source.rowStride : pitch * source.columnStride;
        source.point(loop, ofLoop, source.position(start), stride);
    }

    /** Points an array of a loop at one of the kernel's, from an element on and with a stride in elements. */
    public void point(Invocation loop, int ofLoop, int ofKernel, long element, long stride) {
        arrays[ofKernel].point(loop, ofLoop, element, stride);
    }

    /** Runs a map whose outputs have been pointed at. */
    void map(Invocation loop, long start, long runs, long width, long pitch) {
        point(loop, start, runs, width, pitch);
        if (flat && pitch == width) {
            loop.run(1, runs * width, scratch);
        } else {
            loop.run(runs, width, scratch);
        }
    }

    /** A tile for each input, and after those two for the table that each keeps during a run. */
    private MemorySegment tiles() {
        return scratch.area(Scratch.Area.STAGED, 3L * inputs * TILE_BYTES);
    }

    private void stage(int input, long start, long runs, long width, long pitch) {
        if (pitch != width) {
            stage(input, start, runs, width, 0, tiles());
            return;
        }
        MemorySegment tiles = tiles();
        for (long from = start, end = start + runs * width; from < end; ) {
            long across = width(from, end);
            long rows = rows(from, end, across);
            stage(input, from, rows, across, from - start, tiles);
            from += rows * across;
        }
    }

    private Stager stager(int input) {
        if (stagers[input] == null) {
            stagers[input] = new Stager(arrays[input], loops, input * TILE_BYTES, (inputs + 2L * input) * TILE_BYTES);
        }
        return stagers[input];
    }

    /** Stages a rectangle, after some elements of the input's tile. */
    private void stage(int input, long start, long rows, long width, long filled, MemorySegment tiles) {
        Stager stager = stager(input);
        stager.aim(tiles, filled, width, scratch);
        Access access = arrays[input].access;
        if (access == Access.GATHERED_ROWS) {
            stager.gatherRows(start, rows, width, arrays[input - 1]);
        } else if (!access.gathers()) {
            stager.copy(start, rows, width);
        } else if (arrays[input - 1].isInRuns()) {
            Source indices = arrays[input - 1];
            indices.point(stager.gatherer(indices.type), Move.INDICES, indices.position(start), indices.rowStride);
            stager.gather(start, rows, width);
        } else {
            stage(input - 1, start, rows, width, 0, tiles);
            Type type = arrays[input - 1].type;
            stager.gatherer(type).point(Move.INDICES, tiles, (input - 1) * TILE_BYTES, width * type.bytes());
            stager.gather(start, rows, width);
        }
    }
}
