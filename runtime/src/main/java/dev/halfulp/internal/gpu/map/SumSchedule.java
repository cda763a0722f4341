package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/** A sum of all elements. A work-group folds 16 blocks, and joins their sums into one f64. */
final class SumSchedule {
    /** The terms of a work-group. */
    static final int GROUP_TERMS = BlockFold.PER_GROUP * Summation.BLOCK;

    private SumSchedule() {}

    static void emit(KernelOperands operands, Kernel kernel, boolean packed) {
        ProgramBuilder code = operands.code;
        Node thread = code.globalThread();
        Node start = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(BlockFold.THREADS))
                .mul(Summation.BLOCK));
        Node sum = new BlockFold(operands, kernel, operands::load)
                .emit(start, operands.length, thread.and(BlockFold.THREADS - 1), 1, packed);
        joinNeighbours(code, code.variable(sum), BlockFold.THREADS, operands.own(Type.F64));
    }

    /** Adds up the sums that lie a given number of threads apart, pairwise, and stores the group's total. */
    private static void joinNeighbours(ProgramBuilder code, Variable sum, int spacing, Region totals) {
        for (int distance = spacing; distance < WorkGroups.SIZE; distance *= 2) {
            code.set(sum, sum.add(code.fromPartner(List.of(sum), distance).getFirst()));
        }
        code.when(
                code.query(Statement.Builtin.THREAD).isEqual(0),
                () -> code.store(totals, code.query(Statement.Builtin.GROUP), List.of(sum)));
    }

    /** A second stage, in which each work-group joins 256 partial sums. Its one word is their count. */
    static Program secondStage(Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 2, 1);
        Node index = code.globalThread();
        Variable sum = code.variable(Node.constant(Type.F64, 0));
        code.when(
                index.isLess(code.word(0, Type.I32)),
                () -> code.set(
                        sum, code.load(Region.global(0, Type.F64), index, 1).getFirst()));
        joinNeighbours(code, sum, 1, Region.global(1, Type.F64));
        return code.build("halfulp_join");
    }
}
