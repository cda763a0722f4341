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
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ranks the scores of a stretch of rows. Many queries make a {@link TiledProduct}. Few wait for memory, so for each of those
 * sixteen threads of four lanes read four rows straight through.
 *
 * <p>Its pointers are the rows, their scales, the chosen rows, the queries, and the ranks, query after query. Its words are
 * the stride, the first position, the positions, the queries, and whether rows are chosen.
 *
 * @param levels the bits in the number of blocks of a row
 * @param tile null for few queries
 */
public record ScoreSchedule(Type storage, boolean distances, boolean scaled, int levels, Tile tile) {
    private static final int ROWS = 4;
    private static final int FEW_QUERIES = 4;

    static ScoreSchedule of(Scan scan, Dialect dialect) {
        Tile tile = scan.queryCount() <= FEW_QUERIES ? null : Tile.ofLanes(Type.F32, dialect, scan.stride());
        return new ScoreSchedule(
                scan.storage(), scan.distances(), scan.scales() != null, BlockTree.levels(scan.stride()), tile);
    }

    int groups(int positions, int queries) {
        return tile != null
                ? (int) tile.groups(1, queries, positions)
                : Math.ceilDiv(positions, ROWS * BlockFold.PER_GROUP) * queries;
    }

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, tile != null ? tile.threads() : Schedules.GROUP, 5, 5);
        Node stride = code.word(0, Type.I32);
        Node length = code.compute(stride.convert(Type.I64));
        var layout = new FactorReader.Layout(true, true);
        var rows = new FactorReader(
                code,
                Region.global(0, storage),
                layout,
                code.word(2, Type.I32),
                stride,
                position -> row(code, position).convert(Type.I64).mul(length),
                null);
        var queries = new FactorReader(
                code,
                Region.global(3, Type.F32),
                layout,
                code.word(3, Type.I32),
                stride,
                query -> query.convert(Type.I64).mul(length),
                null);
        TiledProduct.Sink sink = (query, first, sums) -> {
            for (int k = 0; k < sums.size(); k++) {
                Node position = code.compute(first.add(k));
                Node sum = sums.get(k);
                code.when(
                        position.isLess(rows.lines()).and(query.isLess(queries.lines())),
                        () -> code.store(
                                Region.global(4, Type.I32),
                                query.mul(rows.lines()).add(position),
                                List.of(rank(code, sum, position))));
            }
        };
        if (tile != null) {
            new TiledProduct(tile, queries, rows, code.query(Statement.Builtin.GROUP), distances).inLanes(levels, sink);
        } else {
            stream(queries, rows, sink);
        }
        return code.build("halfulp_score");
    }

    private void stream(FactorReader queries, FactorReader rows, TiledProduct.Sink sink) {
        ProgramBuilder code = rows.code();
        Node thread = code.query(Statement.Builtin.THREAD);
        Node group = code.query(Statement.Builtin.GROUP);
        // Groups that run together share their rows, which then come from the cache.
        Node stripe = code.compute(group.div(queries.lines()));
        Node query = code.compute(group.sub(stripe.mul(queries.lines())));
        Node first = code.compute(stripe.mul(BlockFold.PER_GROUP)
                .add(thread.shiftRight(Integer.numberOfTrailingZeros(BlockFold.THREADS)))
                .mul(ROWS));
        Node part = code.compute(thread.and(BlockFold.THREADS - 1));
        List<Node> rowStarts =
                IntStream.range(0, ROWS).mapToObj(k -> rows.line(first.add(k))).toList();
        Node queryStart = queries.line(query);
        int width = BlockFold.LANES_PER_THREAD;
        var tree = new BlockTree(code, levels);
        code.rolledLoop(code.ceilDiv(rows.depth(), Summation.BLOCK), block -> {
            List<List<Variable>> lanes = Stream.generate(() -> code.zeros(Type.F32, width))
                    .limit(ROWS)
                    .toList();
            Variable index = code.variable(block.mul(Summation.BLOCK).add(part.mul(width)));
            Node end = code.compute(block.add(1).mul(Summation.BLOCK).apply(Op.MIN, rows.depth()));
            code.loop(index, end, integer(Summation.LANES), () -> {
                List<Variable> ofQuery = queries.load(queryStart, index, 0, width);
                for (int row = 0; row < ROWS; row++) {
                    List<Variable> elements = rows.load(rowStarts.get(row), index, 0, width);
                    for (int k = 0; k < width; k++) {
                        Variable lane = lanes.get(row).get(k);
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
        // The fold has dealt the rows out among its threads.
        int sharing = BlockFold.THREADS / ROWS;
        code.when(
                part.and(sharing - 1).isEqual(0),
                () -> sink.accept(query, first.add(part.div(integer(sharing))), List.of(tree.total())));
    }

    private static Node row(ProgramBuilder code, Node position) {
        Variable row = code.variable(position.add(code.word(1, Type.I32)));
        code.when(
                code.word(4, Type.I32).isGreater(0),
                () -> code.set(
                        row, code.load(Region.global(2, Type.I32), row, 1).getFirst()));
        return row;
    }

    /** The integer by which {@link Selection} orders the score. */
    private Node rank(ProgramBuilder code, Node sum, Node position) {
        Node total = scaled
                ? sum.mul(code.load(Region.global(1, Type.F64), row(code, position), 1)
                        .getFirst())
                : sum;
        Node score = (distances ? total.neg() : total).convert(Type.F32).add(0);
        return score.isNaN().select(integer(Selection.NAN_RANK), OrderKeys.key(score, true));
    }
}
