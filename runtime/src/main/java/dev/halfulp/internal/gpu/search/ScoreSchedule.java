package dev.halfulp.internal.gpu.search;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.map.BlockFold;
import dev.halfulp.internal.gpu.product.FactorReader;
import dev.halfulp.internal.gpu.product.GroupTile;
import dev.halfulp.internal.gpu.product.TiledProduct;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Scan;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Ranks the scores of some rows. Many queries make a {@link TiledProduct}. Few wait for memory, so for each of those sixteen
 * threads read four rows straight through.
 *
 * <p>Its pointers are those of {@link RowScore}, the chosen rows, and the ranks. Its words are the stride, the first position, the
 * positions, the queries, whether rows are chosen, the distance between the ranks of two queries, and where the first rank goes.
 *
 * @param tile null for few queries
 */
public record ScoreSchedule(RowScore score, GroupTile tile) {
    static final int FEW_QUERIES = 4;

    private static final int ROWS = 4;

    static ScoreSchedule of(Scan scan, Dialect dialect) {
        GroupTile tile = scan.queryCount() <= FEW_QUERIES ? null : GroupTile.ofLanes(Type.F32, dialect, scan.stride());
        return new ScoreSchedule(RowScore.of(scan), tile);
    }

    int groups(int positions, int queries) {
        return tile != null
                ? (int) tile.groups(1, queries, positions)
                : Math.ceilDiv(positions, ROWS * BlockFold.PER_GROUP) * queries;
    }

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, tile != null ? tile.threads() : WorkGroups.SIZE, 5, 7);
        Node stride = code.word(0, Type.I32);
        Node length = code.compute(stride.convert(Type.I64));
        var layout = new FactorReader.Layout(true, true);
        var rows = new FactorReader(
                code,
                score.rows(),
                layout,
                code.word(2, Type.I32),
                stride,
                position -> row(code, position).convert(Type.I64).mul(length),
                null);
        var queries = new FactorReader(
                code,
                RowScore.QUERIES,
                layout,
                code.word(3, Type.I32),
                stride,
                query -> query.convert(Type.I64).mul(length),
                null);
        TiledProduct.Sink sink = (query, first, sums) -> {
            Node origin = code.compute(query.mul(code.word(5, Type.I32)).add(code.word(6, Type.I32)));
            for (int k = 0; k < sums.size(); k++) {
                Node position = code.compute(first.add(k));
                Node sum = sums.get(k);
                code.when(
                        position.isLess(rows.lines()).and(query.isLess(queries.lines())),
                        () -> code.store(
                                Region.global(4, Type.I32),
                                origin.add(position),
                                List.of(score.rank(code, sum, () -> row(code, position)))));
            }
        };
        if (tile != null) {
            new TiledProduct(tile, queries, rows, code.query(Statement.Builtin.GROUP), score.distances())
                    .inLanes(score.levels(), sink);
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
        List<Node> rowStarts =
                IntStream.range(0, ROWS).mapToObj(k -> rows.line(first.add(k))).toList();
        Node sum = score.stream(code, rowStarts, queries.line(query), rows.depth(), rows.depth());
        // The fold has left each row's sum in different threads.
        Node part = code.compute(thread.and(BlockFold.THREADS - 1));
        int sharing = BlockFold.THREADS / ROWS;
        code.when(
                part.and(sharing - 1).isEqual(0),
                () -> sink.accept(query, first.add(part.div(integer(sharing))), List.of(sum)));
    }

    private static Node row(ProgramBuilder code, Node position) {
        Variable row = code.variable(position.add(code.word(1, Type.I32)));
        code.when(
                code.word(4, Type.I32).isGreater(0),
                () -> code.set(
                        row, code.load(Region.global(3, Type.I32), row, 1).getFirst()));
        return row;
    }
}
