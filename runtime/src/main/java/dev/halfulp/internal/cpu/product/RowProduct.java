package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.ColumnChains;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;

/**
 * One thread's product of a single row with a matrix. Each element of the matrix is used once, so it is not packed. If its rows are
 * contiguous, a map adds a few of them at a time to a row of chains. If its columns are, {@link ColumnChains} transposes them in registers.
 */
final class RowProduct {
    /** The most columns at a time. Their chains stay in the first-level cache. */
    static final int STRIP = 2048;

    private static final int TOGETHER = 4;

    /** About the most terms of contiguous columns at a time, which is a number of whole blocks. */
    private static final int SLAB = 16 * Contraction.BLOCK;

    private final Factors factors;
    private final Type stored;
    private final Type type;
    private final SharedLoops loops;
    private final Scratch scratch;
    private final Invocation fill;
    private final Invocation combine;

    /** By the rows that they take at a time. */
    private final Invocation[] steps = new Invocation[TOGETHER + 1];

    RowProduct(Factors factors, Type stored, SharedLoops loops, Scratch scratch) {
        this.factors = factors;
        this.stored = stored;
        this.loops = loops;
        this.scratch = scratch;
        type = stored.arithmetic();
        fill = loops.fill(type);
        combine = loops.combine(type);
    }

    /** A matrix of contiguous columns that never changes is better packed once, as that saves transposing it in each run. */
    static boolean suits(Contraction contraction, Factors factors, Emitter emitter) {
        if (contraction.order() != Contraction.Order.CHAINS || factors.rows() != 1 || factors.columns() < 64) {
            return false;
        }
        int side = emitter.squareSide(contraction.left());
        return factors.right().outerStride() == 1
                || (side > 1
                        && factors.depth() >= side
                        && !((HostMemory) factors.right().memory()).isFrozen());
    }

    /** Gives memory that starts with the sums of some columns. */
    MemorySegment multiply(int batch, int column, int width) {
        return factors.right().outerStride() == 1 ? byRows(batch, column, width) : byColumns(batch, column, width);
    }

    /** Where the bands of columns do not fill the width, one more is computed that overlaps its neighbours. */
    private MemorySegment byColumns(int batch, int column, int width) {
        int band = ColumnChains.VECTORS * loops.emitter.squareSide(stored);
        int whole = width / band * band;
        long spare = (long) STRIP * type.bytes();
        MemorySegment sums = scratch.area(Scratch.Area.SUMS, 2 * spare);
        if (whole > 0) {
            sumColumns(batch, column, whole, sums, 0);
        }
        if (whole < width) {
            int first = Math.min(column + whole, factors.columns() - band);
            sumColumns(batch, first, band, sums, spare);
            long bytes = type.bytes();
            MemorySegment.copy(
                    sums, spare + (column + whole - first) * bytes, sums, whole * bytes, (width - whole) * bytes);
        }
        return sums;
    }

    private void sumColumns(int batch, int column, int width, MemorySegment sums, long offset) {
        Invocation chains = loops.columnChains(stored);
        var left = new Packer(factors.left(), stored, loops, scratch);
        Factors.Factor right = factors.right();
        MemorySegment row = scratch.area(Scratch.Area.ROWS, (long) (SLAB + Contraction.BLOCK) * type.bytes());
        clear(sums, offset, width);
        for (int start = 0, terms; start < factors.depth(); start += terms) {
            // A last slab could be too short for a square, so the one before takes it.
            terms = factors.depth() - start < SLAB + Contraction.BLOCK ? factors.depth() - start : SLAB;
            left.lines(factors.left().position(batch, 0, start), 1, terms, row, terms);
            chains.point(ColumnChains.ROW, row, 0, 0);
            chains.point(
                    ColumnChains.COLUMNS,
                    ((HostMemory) right.memory()).segment(),
                    right.position(batch, column, start) * stored.bytes(),
                    right.outerStride() * stored.bytes());
            chains.point(ColumnChains.SUMS, sums, offset, 0);
            chains.run(width, terms, scratch);
        }
    }

    private MemorySegment byRows(int batch, int column, int width) {
        long chains = (long) STRIP * type.bytes();
        MemorySegment sums = scratch.area(Scratch.Area.SUMS, 2 * chains);
        clear(sums, 0, width);
        for (int start = 0; start < factors.depth(); start += Contraction.BLOCK) {
            int terms = Math.min(factors.depth() - start, Contraction.BLOCK);
            int rest = terms % TOGETHER;
            clear(sums, chains, width);
            take(TOGETHER, terms / TOGETHER, batch, start, column, width, sums, chains);
            take(1, rest, batch, start + terms - rest, column, width, sums, chains);
            combine.point(0, sums, 0, 0);
            combine.point(1, sums, chains, 0);
            combine.point(2, sums, 0, 0);
            combine.run(1, width, scratch);
        }
        return sums;
    }

    private void clear(MemorySegment memory, long offset, int width) {
        fill.point(0, memory, offset, 0);
        fill.run(1, width, scratch);
    }

    private void take(
            int together, int times, int batch, int k, int column, int width, MemorySegment memory, long chains) {
        if (times == 0) {
            return;
        }
        if (steps[together] == null) {
            steps[together] = loops.chain(stored, together);
        }
        Invocation step = steps[together];
        for (int term = 0; term < together; term++) {
            point(step, term, factors.left(), factors.left().position(batch, 0, k + term), together);
            point(step, together + term, factors.right(), factors.right().position(batch, column, k + term), together);
        }
        step.point(2 * together, memory, chains, 0);
        step.point(2 * together + 1, memory, chains, 0);
        step.run(times, width, scratch);
    }

    private void point(Invocation step, int array, Factors.Factor factor, long position, int together) {
        step.point(
                array,
                ((HostMemory) factor.memory()).segment(),
                position * stored.bytes(),
                together * factor.depthStride() * stored.bytes());
    }
}
