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
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Points a loop at a kernel's inputs. They are read where they lie if a stride can describe them. Otherwise they are staged: each
 * that is not dense is laid out in scratch memory, a tile at a time.
 */
public final class Operands {
    /** The most elements that are staged, or whose terms are stored, at a time. */
    public static final int TILE = 2048;

    /** A line more than a tile, because a load waits for any store whose address has the same low 12 bits. */
    public static final long TILE_BYTES = TILE * Long.BYTES + HostMemory.ALIGNMENT;

    /** Shorter rows leave so many lanes idle that staging pays. */
    private static final int SHORTEST_ROW = 8;

    private final Kernel kernel;
    private final SharedLoops loops;
    private final Access[] access;
    private final Type[] types;
    private final Invocation[] movers;
    private final boolean dense;
    private final boolean gathers;
    private Arguments arguments;
    private Scratch scratch;
    private boolean staged;

    public Operands(Kernel kernel, SharedLoops loops) {
        this.kernel = kernel;
        this.loops = loops;
        access = kernel.access().toArray(new Access[0]);
        types = kernel.arrayTypes().toArray(new Type[0]);
        movers = new Invocation[access.length];
        boolean allDense = true;
        boolean anyGathered = false;
        for (Access each : access) {
            allDense &= each == Access.DENSE;
            anyGathered |= each.gathers();
        }
        dense = allDense;
        gathers = anyGathered;
    }

    public void bind(Arguments next, Scratch memory) {
        arguments = next;
        scratch = memory;
        // The blocks of a reduction of everything, and the tiles of a scatter, pay no heed to where rows end.
        boolean crossesRows = kernel.kind() != Kernel.Kind.MAP && kernel.span() == Kernel.Span.ALL;
        staged = !dense && (gathers || crossesRows || next.columns() < SHORTEST_ROW);
    }

    public boolean isStaged() {
        return staged;
    }

    /** Whether a run may go on past the end of a row of the matrix. */
    public boolean isFlat() {
        return dense || staged;
    }

    /** The length of the runs that come next in a range: whole rows where they fit, and else the rest of one. */
    long width(long start, long end) {
        return Math.min(arguments.columns() - start % arguments.columns(), end - start);
    }

    /** How many of those there are. */
    long rows(long start, long end, long width) {
        return width == arguments.columns() ? (end - start) / width : 1;
    }

    /**
     * Points a loop at the inputs of some runs of elements that start a pitch apart. Unless the inputs are flat, the runs are in
     * consecutive rows of the matrix or all in one. If they are staged, the runs have no gaps and fit in a tile.
     */
    public void point(Invocation loop, long start, long runs, long width, long pitch) {
        long columns = arguments.columns();
        for (int input = 0; input < access.length; input++) {
            int bytes = types[input].bytes();
            if (arguments.memory(input) == null) {
                // The sums of a product, which its schedule supplies.
                continue;
            }
            if (access[input] == Access.DENSE) {
                point(loop, input, input, start, pitch);
            } else if (input + 1 < access.length && access[input + 1].gathers()) {
                // Only the staging of the next input reads these indices.
                loop.point(input, tiles(), input * TILE_BYTES, 0);
            } else if (access[input] == Access.GATHERED_ROWS) {
                stageRows(input, start, start + runs * width);
                loop.point(input, tiles(), input * TILE_BYTES, width * bytes);
            } else if (staged) {
                stage(input, start, start + runs * width);
                loop.point(input, tiles(), input * TILE_BYTES, width * bytes);
            } else if (access[input] == Access.PER_ROW) {
                point(loop, input, input, start / columns, pitch == columns ? 1 : 0);
            } else {
                point(loop, input, input, start % columns, pitch == columns ? 0 : pitch);
            }
        }
        for (int slot = 0; slot < kernel.routine().scalars().size(); slot++) {
            loop.setScalar(slot, arguments.scalar(slot));
        }
    }

    /** Points an array of a loop at one of the kernel's, from an element on and with a stride in elements. */
    public void point(Invocation loop, int ofLoop, int ofKernel, long element, long stride) {
        int bytes = types[ofKernel].bytes();
        loop.point(ofLoop, arguments.segment(ofKernel), (arguments.offset(ofKernel) + element) * bytes, stride * bytes);
    }

    /** Runs a map whose outputs have been pointed at, and have no gaps. */
    void map(Invocation loop, long start, long runs, long width, long pitch) {
        point(loop, start, runs, width, pitch);
        if (isFlat() && pitch == width) {
            loop.run(1, runs * width, scratch);
        } else {
            loop.run(runs, width, scratch);
        }
    }

    private MemorySegment tiles() {
        return scratch.area(Scratch.Area.STAGED, access.length * TILE_BYTES);
    }

    private void stageRows(int input, long start, long end) {
        int bytes = types[input].bytes();
        MemorySegment starts = arguments.segment(input - 1);
        MemorySegment source = arguments.segment(input);
        MemorySegment tiles = tiles();
        long row = arguments.offset(input - 1) + start / arguments.columns();
        long column = start % arguments.columns();
        for (long from = start; from < end; row++, column = 0) {
            long width = Math.min(arguments.columns() - column, end - from);
            long first = types[input - 1] == Type.I32
                    ? starts.getAtIndex(ValueLayout.JAVA_INT, row)
                    : starts.getAtIndex(ValueLayout.JAVA_LONG, row);
            MemorySegment.copy(
                    source,
                    (arguments.offset(input) + first + column) * bytes,
                    tiles,
                    input * TILE_BYTES + (from - start) * bytes,
                    width * bytes);
            from += width;
        }
    }

    private void stage(int input, long start, long end) {
        Access how = access[input];
        int bytes = types[input].bytes();
        if (movers[input] == null) {
            movers[input] = how.gathers()
                    ? loops.move(Move.GATHER, types[input], types[input - 1])
                    : loops.move(how == Access.PER_ROW ? Move.SPREAD : Move.COPY, types[input]);
        }
        Invocation mover = movers[input];
        for (long from = start; from < end; ) {
            long width = width(from, end);
            long rows = rows(from, end, width);
            long row = from / arguments.columns();
            long column = from % arguments.columns();
            switch (how) {
                case PER_ROW -> point(mover, Move.SOURCE, input, row, 1);
                case PER_COLUMN -> point(mover, Move.SOURCE, input, column, 0);
                case GATHERED -> {
                    point(mover, Move.SOURCE, input, 0, 0);
                    point(mover, Move.INDICES, input - 1, from, width);
                }
                case GATHERED_COLUMNS -> {
                    point(mover, Move.SOURCE, input, row * arguments.stride(input), arguments.stride(input));
                    point(mover, Move.INDICES, input - 1, column, 0);
                }
                case DENSE, GATHERED_ROWS -> throw new IllegalStateException(how + " has no mover");
            }
            mover.point(
                    how.gathers() ? Move.TARGET : 1,
                    tiles(),
                    input * TILE_BYTES + (from - start) * bytes,
                    width * bytes);
            mover.run(rows, width, scratch);
            from += rows * width;
        }
    }
}
