package dev.halfulp.internal.gpu.map;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reduces a block in the order of {@link Summation}, by sixteen threads of four lanes each, whatever the warp width. */
public final class BlockFold {
    public static final int LANES_PER_THREAD = 4;
    public static final int THREADS = Summation.LANES / LANES_PER_THREAD;

    /** The blocks of a work-group. */
    public static final int PER_GROUP = WorkGroups.SIZE / THREADS;

    /** A routine of at most this many nodes waits for memory, so several rows are loaded ahead of their use. */
    private static final int LIGHT = 16;

    /** Loads the inputs of some neighbouring terms. */
    interface Source {
        List<List<Node>> load(Node index, int count);
    }

    private final KernelOperands operands;
    private final ProgramBuilder code;
    private final Source source;
    private final int rowsAtOnce;

    /**
     * Whether the kernel gathers. It then loads fewer terms ahead, since sixteen addresses would not fit in the
     * registers.
     */
    private final boolean gathers;

    private final List<Variable> lanes;

    BlockFold(KernelOperands operands, Kernel kernel, Source source) {
        this.operands = operands;
        this.code = operands.code;
        this.source = source;
        this.gathers = kernel.access().stream().anyMatch(Access::gathers);
        this.rowsAtOnce = Graphs.inOrder(kernel.routine().inlined().outputs()).size() <= LIGHT ? 4 : 1;
        this.lanes = Stream.generate(() -> code.variable(Kernel.identity(kernel.termType())))
                .limit(LANES_PER_THREAD)
                .toList();
    }

    /**
     * Emits the fold of the terms from a start, up to an end or a block's worth. The first of the threads gets the result.
     *
     * @param part which of the block's threads this is
     * @param spacing how far apart those threads are in the work-group
     * @param packed whether a thread's four terms can be loaded together
     */
    Node emit(Node start, Node limit, Node part, int spacing, boolean packed) {
        Node end = code.compute(start.add(Summation.BLOCK).apply(Op.MIN, limit));
        Variable index = code.variable(start.add(part.mul(LANES_PER_THREAD)));
        if (packed || (rowsAtOnce > 1 && !gathers)) {
            Node lastWhole = code.compute(end.sub((rowsAtOnce - 1) * Summation.LANES + LANES_PER_THREAD - 1));
            code.loop(
                    index,
                    lastWhole,
                    integer(rowsAtOnce * Summation.LANES),
                    () -> takeRows(index, packed ? LANES_PER_THREAD : 1));
        }
        code.loop(index, end, integer(Summation.LANES), () -> {
            for (int k = 0; k < LANES_PER_THREAD; k++) {
                Variable lane = lanes.get(k);
                Node element = code.compute(index.add(k));
                code.when(
                        element.isLess(end),
                        () -> take(
                                lane, operands.evaluate(source.load(element, 1)).getFirst()));
            }
        });
        return foldAcrossThreads(code, List.of(List.copyOf(lanes)), part, spacing);
    }

    /**
     * Folds a power of two of blocks, at most sixteen. Lane j + 32 is eight threads on, and so on down to the last two steps,
     * which stay in the thread. While there are several blocks, two partners each take on half of them, which saves most of the
     * exchanges.
     *
     * @param blocks this thread's four lanes of each
     * @return the result of the block whose number is {@code part * blocks / 16}
     */
    public static Node foldAcrossThreads(ProgramBuilder code, List<List<Node>> blocks, Node part, int spacing) {
        List<List<Node>> left = blocks;
        for (int distance = THREADS / 2; distance > 0; distance /= 2) {
            int half = left.size() / 2;
            Node lower = half == 0 ? null : code.compute(part.and(distance).isEqual(0));
            var next = new ArrayList<List<Node>>();
            for (int block = 0; block < Math.max(half, 1); block++) {
                List<Node> first = left.get(block);
                List<Node> second = left.get(block + half);
                List<Node> kept = half == 0 ? first : eachLane(k -> lower.select(first.get(k), second.get(k)));
                List<Node> given = half == 0 ? first : eachLane(k -> lower.select(second.get(k), first.get(k)));
                List<Variable> taken =
                        code.fromPartner(given.stream().map(code::inVariable).toList(), distance * spacing);
                next.add(code.compute(eachLane(k -> join(kept.get(k), taken.get(k)))));
            }
            left = next;
        }
        List<Node> four = left.getFirst();
        Node result = join(join(four.get(0), four.get(2)), join(four.get(1), four.get(3)));
        return result.type().isFloat() ? result.convert(Type.F64) : result;
    }

    /** The most terms that a lane has in one block of a sum, rounded up to one of a few sizes. */
    public static int termsOfLane(int depth) {
        int terms = Math.ceilDiv(Math.min(depth, Summation.BLOCK), Summation.LANES);
        return terms <= 2 ? terms : Math.ceilDiv(terms, 4) * 4;
    }

    private static List<Node> eachLane(IntFunction<Node> value) {
        return IntStream.range(0, LANES_PER_THREAD).mapToObj(value).toList();
    }

    static Node join(Node a, Node b) {
        return Kernel.accumulate(a, List.of(b));
    }

    /**
     * Loads this thread's terms of the next rows of 64, {@code together} in each access, and adds them to its lanes.
     */
    private void takeRows(Node index, int together) {
        var elements = new ArrayList<List<Node>>();
        for (int row = 0; row < rowsAtOnce; row++) {
            for (int k = 0; k < LANES_PER_THREAD; k += together) {
                elements.addAll(source.load(code.compute(index.add(row * Summation.LANES + k)), together));
            }
        }
        List<List<Node>> terms = operands.evaluate(elements);
        for (int k = 0; k < terms.size(); k++) {
            take(lanes.get(k % LANES_PER_THREAD), terms.get(k));
        }
    }

    private void take(Variable lane, List<? extends Node> outputs) {
        code.set(lane, Kernel.accumulate(lane, outputs));
    }
}
