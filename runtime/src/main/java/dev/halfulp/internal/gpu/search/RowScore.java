package dev.halfulp.internal.gpu.search;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.map.BlockFold;
import dev.halfulp.internal.gpu.map.BlockTree;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The exact score of a row and a query, in a program whose first pointers are the rows, the queries, and the rows' scales.
 *
 * @param levels the bits in the number of blocks of a row
 */
public record RowScore(Type storage, boolean distances, boolean scaled, int levels) {
    static final Region QUERIES = Region.global(1, Type.F32);

    private static final Region SCALES = Region.global(2, Type.F64);

    /** The loads from rows that a thread has in flight. */
    private static final int IN_FLIGHT = 4;

    static RowScore of(Scan scan) {
        return new RowScore(scan.storage(), scan.distances(), scan.scales() != null, BlockTree.levels(scan.stride()));
    }

    Region rows() {
        return Region.global(0, storage);
    }

    /**
     * Emits the sums of a query with some rows, which sixteen threads of four lanes read straight through. Every thread of the
     * group must get here.
     *
     * @param rowStarts as i64s, like the query's
     * @param terms the stride, or 0 where these threads have nothing to read
     * @return the sum that {@link BlockFold#foldAcrossThreads} deals to this thread
     */
    Node stream(ProgramBuilder code, List<Node> rowStarts, Node queryStart, Node stride, Node terms) {
        Node part = code.compute(code.query(Statement.Builtin.THREAD).and(BlockFold.THREADS - 1));
        int width = BlockFold.LANES_PER_THREAD;
        var tree = new BlockTree(code, levels);
        code.rolledLoop(code.ceilDiv(stride, Summation.BLOCK), block -> {
            List<List<Variable>> lanes = Stream.generate(() -> code.zeros(Type.F32, width))
                    .limit(rowStarts.size())
                    .toList();
            Variable index = code.variable(block.mul(Summation.BLOCK).add(part.mul(width)));
            Node end = code.compute(block.add(1).mul(Summation.BLOCK).apply(Op.MIN, terms));
            code.unrolledLoop(index, end, Summation.LANES, Math.ceilDiv(IN_FLIGHT, rowStarts.size()), steps -> {
                Node term = code.compute(index.convert(Type.I64));
                List<Variable> ofQuery = load(code, QUERIES, queryStart.add(term), steps);
                for (int row = 0; row < rowStarts.size(); row++) {
                    List<Variable> elements =
                            load(code, rows(), rowStarts.get(row).add(term), steps);
                    for (int k = 0; k < elements.size(); k++) {
                        Variable lane = lanes.get(row).get(k % width);
                        code.set(
                                lane,
                                Kernel.accumulate(
                                        lane,
                                        Scan.factors(distances, elements.get(k).convert(Type.F32), ofQuery.get(k))));
                    }
                }
            });
            tree.add(
                    BlockFold.foldAcrossThreads(
                            code, lanes.stream().map(List::<Node>copyOf).toList(), part, 1),
                    block);
        });
        return tree.total();
    }

    /**
     * Emits the rank of one row and query for each sixteen threads, and has the first of them use it. Every thread of the group
     * must get here.
     *
     * @param exists whether these threads have a pair
     */
    void rankPair(ProgramBuilder code, Node row, Node query, Node stride, Node exists, Consumer<Node> use) {
        Node length = code.compute(stride.convert(Type.I64));
        Node sum = stream(
                code,
                List.of(code.compute(row.convert(Type.I64).mul(length))),
                code.compute(query.convert(Type.I64).mul(length)),
                stride,
                code.compute(exists.select(stride, integer(0))));
        code.when(
                exists.and(code.query(Statement.Builtin.THREAD)
                        .and(BlockFold.THREADS - 1)
                        .isEqual(0)),
                () -> use.accept(rank(code, sum, () -> row)));
    }

    /** This thread's four lanes of some steps, one step after another. */
    private static List<Variable> load(ProgramBuilder code, Region region, Node index, int steps) {
        Node first = code.compute(index);
        var values = new ArrayList<Variable>();
        for (int step = 0; step < steps; step++) {
            values.addAll(code.load(region, first.add(step * Summation.LANES), BlockFold.LANES_PER_THREAD));
        }
        return values;
    }

    /** The integer by which {@link Selection} orders the score of a sum. The row is asked for only if there are scales. */
    Node rank(ProgramBuilder code, Node sum, Supplier<Node> row) {
        Node total = scaled ? sum.mul(code.load(SCALES, row.get(), 1).getFirst()) : sum;
        Node score = (distances ? total.neg() : total).convert(Type.F32).add(0);
        return score.isNaN().select(integer(Selection.NAN_RANK), OrderKeys.key(score, true));
    }
}
