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
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Gatherers;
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
public record ScoreSchedule(Type storage, boolean distances, boolean scaled, int levels, int queries) {
    private static final int ROWS = 4;

    static ScoreSchedule of(Scan scan) {
        int levels = Integer.SIZE - Integer.numberOfLeadingZeros(scan.blocks());
        int queries = scan.queryCount() == 1 ? 1 : 4;
        return new ScoreSchedule(scan.storage(), scan.distances(), scan.scales() != null, levels, queries);
    }

    int groups(int positions, int queryCount) {
        return Math.ceilDiv(positions, ROWS * BlockFold.PER_GROUP) * Math.ceilDiv(queryCount, queries);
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
                .mul(ROWS));
        Node part = code.compute(thread.and(BlockFold.THREADS - 1));
        // Past the end a tile repeats the last row or query, and stores nothing.
        UnaryOperator<Node> rowAt = position -> row(code, position.apply(Op.MIN, positions.sub(1)));
        List<Node> rowStarts = IntStream.range(0, ROWS)
                .mapToObj(k -> code.compute(
                        rowAt.apply(firstPosition.add(k)).convert(Type.I64).mul(stride.convert(Type.I64))))
                .toList();
        List<Node> queryStarts = IntStream.range(0, queries)
                .mapToObj(k -> code.compute(
                        firstQuery.add(k).apply(Op.MIN, queryCount.sub(1)).mul(stride)))
                .toList();
        List<Variable> subtrees = zeros(code, Type.F64, levels);
        Node blocks = code.compute(stride.add(Summation.BLOCK - 1).div(integer(Summation.BLOCK)));
        code.rolledLoop(
                blocks,
                block -> carry(
                        code,
                        subtrees,
                        foldBlock(code, block.mul(Summation.BLOCK), stride, part, rowStarts, queryStarts),
                        block));

        // The fold has dealt the tile's scores out among its threads.
        int sharing = BlockFold.THREADS / (ROWS * queries);
        Node score = code.compute(part.div(integer(sharing)));
        Node position = code.compute(firstPosition.add(score.div(integer(queries))));
        Node query = code.compute(firstQuery.add(score.and(queries - 1)));
        code.when(
                part.and(sharing - 1).isEqual(0).and(position.isLess(positions)).and(query.isLess(queryCount)),
                () -> code.store(
                        Region.global(4, Type.I32),
                        query.mul(positions).add(position),
                        List.of(rank(code, subtrees, () -> rowAt.apply(position)))));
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

    /** The sum of a block, for this thread's row and query of the tile. */
    private Node foldBlock(
            ProgramBuilder code, Node start, Node stride, Node part, List<Node> rowStarts, List<Node> queryStarts) {
        int width = BlockFold.LANES_PER_THREAD;
        List<List<Variable>> lanes = Stream.generate(() -> zeros(code, Type.F32, queries * width))
                .limit(ROWS)
                .toList();
        Variable index = code.variable(start.add(part.mul(width)));
        code.loop(
                index, code.compute(start.add(Summation.BLOCK).apply(Op.MIN, stride)), integer(Summation.LANES), () -> {
                    List<Variable> ofQueries = queryStarts.stream()
                            .flatMap(at -> code.load(Region.global(3, Type.F32), at.add(index), width).stream())
                            .toList();
                    for (int row = 0; row < ROWS; row++) {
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
                            code.set(lane, Kernel.accumulate(lane, Scan.factors(distances, element, ofQueries.get(k))));
                        }
                    }
                });
        return BlockFold.foldAcrossThreads(
                code,
                lanes.stream()
                        .<Node>flatMap(List::stream)
                        .gather(Gatherers.windowFixed(width))
                        .toList(),
                part,
                1);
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
    private Node rank(ProgramBuilder code, List<Variable> subtrees, Supplier<Node> row) {
        Node sum = subtrees.stream().map(Node.class::cast).reduce(Node::add).orElseThrow();
        Node total = scaled
                ? sum.mul(code.load(Region.global(1, Type.F64), row.get(), 1).getFirst())
                : sum;
        Node score = (distances ? total.neg() : total).convert(Type.F32).add(0);
        return score.isNaN().select(integer(Selection.NAN_RANK), OrderKeys.key(score, true));
    }
}
