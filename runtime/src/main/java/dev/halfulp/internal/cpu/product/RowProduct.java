package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.HostMemory;
import java.lang.foreign.MemorySegment;

/**
 * One thread's product of a single row with a matrix whose rows are contiguous. Each element of the matrix is used once, so it is
 * not packed: a map adds a few of its rows at a time to a row of chains.
 */
final class RowProduct {
    /** The most columns at a time. Their chains stay in the first-level cache. */
    static final int STRIP = 2048;

    private static final int TOGETHER = 4;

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

    static boolean suits(Contraction contraction, Factors factors) {
        return contraction.order() == Contraction.Order.CHAINS
                && factors.rows() == 1
                && factors.right().outerStride() == 1
                && factors.columns() >= 64;
    }

    /** Gives memory that starts with the sums of some columns. */
    MemorySegment multiply(int batch, int column, int width) {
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
