package dev.halfulp.internal.simt;

import static dev.halfulp.internal.simt.ProgramBuilder.integer;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A sum in the order of {@link Summation}. Sixteen threads of four lanes each take a block, whatever the warp width, and
 * a work-group joins its 16 blocks into one f64.
 */
final class SumSchedule {
    private static final int LANES_PER_THREAD = 4;
    private static final int THREADS_PER_BLOCK = Summation.LANES / LANES_PER_THREAD;

    /** The terms of a work-group. */
    static final int GROUP_TERMS = Schedules.GROUP / THREADS_PER_BLOCK * Summation.BLOCK;

    /** A routine of at most this many nodes waits for memory, so several rows are loaded ahead of their use. */
    private static final int LIGHT = 16;

    private final Operands operands;
    private final ProgramBuilder code;
    private final boolean packed;
    private final int rowsAtOnce;
    private final List<Variable> lanes;

    SumSchedule(Operands operands, Kernel kernel, boolean packed) {
        this.operands = operands;
        this.code = operands.code;
        this.packed = packed;
        this.rowsAtOnce = Graphs.inOrder(kernel.routine().inlined().outputs()).size() <= LIGHT ? 4 : 1;
        this.lanes = Stream.generate(() -> code.variable(Node.constant(kernel.termType(), 0)))
                .limit(LANES_PER_THREAD)
                .toList();
    }

    void emit() {
        Node thread = code.globalThread();
        int shift = Integer.numberOfTrailingZeros(THREADS_PER_BLOCK);
        Node start = code.compute(thread.shiftRight(shift).mul(Summation.BLOCK));
        Node end = code.compute(start.add(Summation.BLOCK));
        Variable index =
                code.variable(start.add(thread.and(THREADS_PER_BLOCK - 1).mul(LANES_PER_THREAD)));
        if (packed) {
            code.when(end.isAtMost(operands.length), () -> addWholeBlock(index, end), () -> addAnyBlock(index, end));
        } else {
            addAnyBlock(index, end);
        }
        Variable sum = code.variable(foldLanes().convert(Type.F64));
        joinNeighbours(code, sum, THREADS_PER_BLOCK, operands.partials(Type.F64));
    }

    private void addWholeBlock(Variable index, Node end) {
        code.loop(index, end, integer(rowsAtOnce * Summation.LANES), () -> {
            var elements = new ArrayList<List<Node>>();
            for (int row = 0; row < rowsAtOnce; row++) {
                elements.addAll(operands.load(index.add(row * Summation.LANES), LANES_PER_THREAD));
            }
            for (int k = 0; k < elements.size(); k++) {
                add(k % LANES_PER_THREAD, elements.get(k));
            }
        });
    }

    private void addAnyBlock(Variable index, Node end) {
        code.loop(index, code.compute(end.apply(Op.MIN, operands.length)), integer(Summation.LANES), () -> {
            for (int k = 0; k < LANES_PER_THREAD; k++) {
                int lane = k;
                Node element = code.compute(index.add(lane));
                code.when(
                        element.isLess(operands.length),
                        () -> add(lane, operands.load(element, 1).getFirst()));
            }
        });
    }

    private void add(int lane, List<Node> inputs) {
        code.set(lanes.get(lane), lanes.get(lane).add(operands.term(inputs)));
    }

    /** Lane j + 32 is eight threads on, and so on down to the last two steps, which stay in the thread. */
    private Node foldLanes() {
        for (int distance = THREADS_PER_BLOCK / 2; distance > 0; distance /= 2) {
            List<Variable> others = code.fromThreadAhead(lanes, distance);
            for (int k = 0; k < LANES_PER_THREAD; k++) {
                code.set(lanes.get(k), lanes.get(k).add(others.get(k)));
            }
        }
        return lanes.get(0).add(lanes.get(2)).add(lanes.get(1).add(lanes.get(3)));
    }

    /** Adds up the sums that lie a given number of threads apart, pairwise, and stores the group's total. */
    private static void joinNeighbours(ProgramBuilder code, Variable sum, int spacing, Region totals) {
        for (int distance = spacing; distance < Schedules.GROUP; distance *= 2) {
            code.set(sum, sum.add(code.fromThreadAhead(List.of(sum), distance).getFirst()));
        }
        code.when(
                code.query(Statement.Builtin.THREAD).isEqual(0),
                () -> code.store(totals, code.query(Statement.Builtin.GROUP), List.of(sum)));
    }

    /** A second stage, in which each work-group joins 256 partial sums. Its one word is their count. */
    static Program secondStage(Dialect dialect) {
        var code = new ProgramBuilder(dialect, Schedules.GROUP, 2, 1);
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
