package dev.halfulp.internal.cpu.map;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Move;
import dev.halfulp.internal.cpu.loop.PairwiseRows;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.cpu.loop.Total;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;

/**
 * One job's reduction of a strip of the columns of a matrix. Each of the 64 lanes is a row of running results, so that the
 * matrix is read in its own order and the vectors run along the rows.
 */
final class ColumnFolder {
    /** The most columns in a strip. */
    static final int STRIP = 1024;

    private final WorkerState state;
    private final SharedLoops loops;
    private final Scratch scratch;
    private final Type type;
    private final Type totalType;
    private final int inputs;
    private final long columns;
    private final int width;
    private final long rowBytes;
    private final MemorySegment lanes;
    private final Invocation fill;
    private final Invocation combine;

    ColumnFolder(Kernel kernel, WorkerState state, SharedLoops loops, Scratch scratch, long columns, int width) {
        this.state = state;
        this.loops = loops;
        this.scratch = scratch;
        this.columns = columns;
        this.width = width;
        type = kernel.termType();
        totalType = Total.typeOf(type);
        inputs = kernel.access().size();
        rowBytes = (long) width * type.bytes();
        lanes = scratch.area(Scratch.Area.LANES, Summation.LANES * rowBytes);
        fill = loops.fill(type);
        fill.setScalar(0, Kernel.identity(type).pattern());
        fill.point(0, lanes, 0, 0);
        combine = loops.combine(type);
    }

    /** Stores the totals over some rows of the strip that starts at a column. */
    void reduce(long from, long to, long first, MemorySegment target, long offset) {
        var totals = new PairwiseRows(totalType, Math.ceilDiv(to - from, Summation.BLOCK), width, loops, scratch);
        totals.start(width);
        Invocation widen = loops.convert(type, totalType);
        widen.point(0, lanes, 0, 0);
        for (long row = from; row < to; row += Summation.BLOCK) {
            foldBlock(row * columns + first, (int) Math.min(to - row, Summation.BLOCK));
            widen.point(1, totals.memory(), totals.next(), 0);
            widen.run(1, width, scratch);
            totals.push();
        }
        totals.finish();
        Invocation copy = loops.move(Move.COPY, totalType);
        copy.point(0, totals.memory(), 0, 0);
        copy.point(1, target, offset, 0);
        copy.run(1, width, scratch);
    }

    /** Leaves the totals of a block of rows in the first lane. */
    private void foldBlock(long start, int rows) {
        // Lanes that take in nothing change no result.
        int live = Math.min(Summation.LANES, Integer.highestOneBit(2 * rows - 1));
        fill.run(1, (long) live * width, scratch);
        Invocation accumulate = state.loop(KernelLoops.Use.ACCUMULATE);
        int together = !state.operands.isStaged() ? live : width == columns ? Operands.TILE / width : 1;
        int row = 0;
        if (width == columns
                && state.operands.isFlat()
                && live * width <= (state.operands.isStaged() ? Operands.TILE : Integer.MAX_VALUE)) {
            // All the lanes are one run of the loop, which takes in as many rounds of rows as it can be given.
            long round = (long) live * width;
            accumulate.point(inputs, lanes, 0, 0);
            accumulate.point(inputs + 1, lanes, 0, 0);
            for (long rounds; rows - row >= live; row += (int) rounds * live) {
                rounds = Math.min((rows - row) / live, state.operands.isStaged() ? Operands.TILE / round : rows);
                state.operands.point(accumulate, start + row * columns, rounds, round, round);
                accumulate.run(rounds, round, scratch);
            }
        }
        while (row < rows) {
            int lane = row % live;
            int count = Math.min(Math.min(together, live - lane), rows - row);
            accumulate.point(inputs, lanes, lane * rowBytes, rowBytes);
            accumulate.point(inputs + 1, lanes, lane * rowBytes, rowBytes);
            state.operands.map(accumulate, start + row * columns, count, width, columns);
            row += count;
        }
        for (int half = live / 2; half > 0; half /= 2) {
            combine.point(0, lanes, 0, 0);
            combine.point(1, lanes, half * rowBytes, 0);
            combine.point(2, lanes, 0, 0);
            combine.run(1, (long) half * width, scratch);
        }
    }
}
