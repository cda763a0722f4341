package dev.halfulp.internal.simt;

import static dev.halfulp.internal.simt.ProgramBuilder.integer;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.OrderKeys;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ranks the scores of a stretch of rows. Sixteen threads of four lanes each keep a tile of rows by queries in registers, so
 * that each load serves several scores.
 *
 * <p>Its pointers are the rows, their scales, the chosen rows, the queries, and the ranks, query after query. Its words are
 * the stride, the first position, the positions, the queries, and whether rows are chosen.
 *
 * @param levels the bits in the number of blocks of a row
 */
public record ScoreSchedule(Type storage, boolean distances, boolean scaled, int levels, int rows, int queries) {
    static ScoreSchedule of(Scan scan) {
        int levels = Integer.SIZE - Integer.numberOfLeadingZeros(scan.blocks());
        int queries = scan.queryCount() == 1 ? 1 : 4;
        return new ScoreSchedule(
                scan.storage(), scan.distances(), scan.scales() != null, levels, levels == 1 ? queries : 1, queries);
    }

    int groups(int positions, int queryCount) {
        return Math.ceilDiv(positions, rows * BlockFold.PER_GROUP) * Math.ceilDiv(queryCount, queries);
    }

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, Schedules.GROUP, 5, 5);
        Node stride = code.word(0, Type.I32);
        Node positions = code.word(2, Type.I32);
        Node queryCount = code.word(3, Type.I32);
        Node thread = code.query(Statement.Builtin.THREAD);
        Node group = code.query(Statement.Builtin.GROUP);
        // Groups that run together share their rows, which then come from the cache.
        Node tiles = code.compute(queryCount.add(queries - 1).div(integer(queries)));
        Node stripe = code.compute(group.div(tiles));
        Node firstQuery = code.compute(group.sub(stripe.mul(tiles)).mul(queries));
        Node firstPosition = code.compute(stripe.mul(BlockFold.PER_GROUP)
                .add(thread.shiftRight(Integer.numberOfTrailingZeros(BlockFold.THREADS)))
                .mul(rows));
        Node part = code.compute(thread.and(BlockFold.THREADS - 1));
        // Past the end a tile repeats the last row or query, and stores nothing.
        List<Node> rowIndices = IntStream.range(0, rows)
                .mapToObj(k -> row(code, firstPosition.add(k).apply(Op.MIN, positions.sub(1))))
                .toList();
        List<Node> rowStarts = rowIndices.stream()
                .map(row -> code.compute(row.convert(Type.I64).mul(stride.convert(Type.I64))))
                .toList();
        List<Node> queryStarts = IntStream.range(0, queries)
                .mapToObj(k -> code.compute(
                        firstQuery.add(k).apply(Op.MIN, queryCount.sub(1)).mul(stride)))
                .toList();
        List<List<Variable>> subtrees = Stream.generate(() -> zeros(code, Type.F64, levels))
                .limit((long) rows * queries)
                .toList();
        Node blocks = code.compute(stride.add(Summation.BLOCK - 1).div(integer(Summation.BLOCK)));
        code.rolledLoop(blocks, block -> {
            List<Node> sums = foldBlock(code, block.mul(Summation.BLOCK), stride, part, rowStarts, queryStarts);
            IntStream.range(0, sums.size()).forEach(k -> carry(code, subtrees.get(k), sums.get(k), block));
        });
        for (int k = 0; k < subtrees.size(); k++) {
            Node position = firstPosition.add(k / queries);
            Node query = firstQuery.add(k % queries);
            Node row = rowIndices.get(k / queries);
            List<Variable> parts = subtrees.get(k);
            code.when(
                    part.isEqual(0).and(position.isLess(positions)).and(query.isLess(queryCount)),
                    () -> code.store(
                            Region.global(4, Type.I32),
                            query.mul(positions).add(position),
                            List.of(rank(code, parts, row))));
        }
        return code.build("halfulp_score");
    }

    private static Node row(ProgramBuilder code, Node position) {
        Variable row = code.variable(position.add(code.word(1, Type.I32)));
        code.when(
                code.word(4, Type.I32).isGreater(0),
                () -> code.set(
                        row, code.load(Region.global(2, Type.I32), row, 1).getFirst()));
        return row;
    }

    private static List<Variable> zeros(ProgramBuilder code, Type type, int count) {
        return Stream.generate(() -> code.variable(Node.constant(type, 0)))
                .limit(count)
                .toList();
    }

    /** The sum of a block for each row and query of the tile. */
    private List<Node> foldBlock(
            ProgramBuilder code, Node start, Node stride, Node part, List<Node> rowStarts, List<Node> queryStarts) {
        int width = BlockFold.LANES_PER_THREAD;
        List<List<Variable>> lanes = Stream.generate(() -> zeros(code, Type.F32, queries * width))
                .limit(rows)
                .toList();
        Variable index = code.variable(start.add(part.mul(width)));
        code.loop(
                index, code.compute(start.add(Summation.BLOCK).apply(Op.MIN, stride)), integer(Summation.LANES), () -> {
                    List<Variable> ofQueries = queryStarts.stream()
                            .flatMap(at -> code.load(Region.global(3, Type.F32), at.add(index), width).stream())
                            .toList();
                    for (int row = 0; row < rows; row++) {
                        List<Node> elements = code
                                .load(
                                        Region.global(0, storage),
                                        rowStarts.get(row).add(index.convert(Type.I64)),
                                        width)
                                .stream()
                                .map(element -> code.compute(element.convert(Type.F32)))
                                .toList();
                        for (int k = 0; k < ofQueries.size(); k++) {
                            Node element = elements.get(k % width);
                            Variable lane = lanes.get(row).get(k);
                            code.set(
                                    lane,
                                    Kernel.accumulate(
                                            lane,
                                            distances
                                                    ? Collections.nCopies(2, element.sub(ofQueries.get(k)))
                                                    : List.of(element, ofQueries.get(k))));
                        }
                    }
                });
        return lanes.stream()
                .flatMap(ofRow -> BlockFold.foldAcrossThreads(code, ofRow, 1).stream())
                .toList();
    }

    /** As {@link Summation#add} does. A level that holds nothing is zero. */
    private static void carry(ProgramBuilder code, List<Variable> subtrees, Node blockSum, Node block) {
        Node sum = code.compute(blockSum);
        for (int level = 0; level < subtrees.size(); level++) {
            Variable waiting = subtrees.get(level);
            Node carriesOn = block.and((2 << level) - 1).isEqual((2 << level) - 1);
            Node arrives = block.and((1 << level) - 1).isEqual((1 << level) - 1);
            sum = code.compute(waiting.add(sum));
            code.set(waiting, arrives.select(carriesOn.select(sum.like(0), sum), waiting));
        }
    }

    /** The integer by which {@link Selection} orders the score. */
    private Node rank(ProgramBuilder code, List<Variable> subtrees, Node row) {
        Node sum = subtrees.stream().map(Node.class::cast).reduce(Node::add).orElseThrow();
        Node total =
                scaled ? sum.mul(code.load(Region.global(1, Type.F64), row, 1).getFirst()) : sum;
        Node score = (distances ? total.neg() : total).convert(Type.F32).add(0);
        return score.isNaN().select(integer(Selection.NAN_RANK), OrderKeys.key(score, true));
    }
}
