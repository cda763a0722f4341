package dev.halfulp.internal.gpu.search;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.map.BlockFold;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/**
 * Scores the rows whose upper bounds reach their query's threshold, and adds their keys to its candidates. A work-group takes one
 * query and a slab of rows. Once a query has more survivors than room, they are only counted.
 *
 * <p>Its pointers are those of {@link RowScore}, the upper bounds, the thresholds, each query's number of candidates, and the
 * candidates. Its words are the stride, the first row, the rows, the distance between the bounds of two queries, where the first
 * bound is, the position of the first row in the whole search, and the room for a query's candidates.
 */
public record SurvivorSchedule(RowScore score) {
    private static final int RUN = 4;
    private static final int SLAB = RUN * WorkGroups.SIZE;

    static int groups(int rows, int queries) {
        return Math.ceilDiv(rows, SLAB) * queries;
    }

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 7, 7);
        Node thread = code.query(Statement.Builtin.THREAD);
        Node group = code.query(Statement.Builtin.GROUP);
        Node slabs = code.ceilDiv(code.word(2, Type.I32), SLAB);
        Node query = code.compute(group.div(slabs));
        Region survivors = code.region(Region.Space.SHARED, Type.I32, SLAB);
        Node count = gather(
                code, query, code.compute(group.sub(query.mul(slabs)).mul(SLAB).add(thread.mul(RUN))), survivors);

        Variable before = code.variable(integer(0));
        code.when(
                thread.isEqual(0).and(count.isGreater(0)),
                () -> code.set(before, code.atomic(Op.ADD, Region.global(5, Type.I32), query, count)));
        Node first = code.fromFirstThread(before);
        Node room = code.word(6, Type.I32);
        Node scored = code.compute(first.add(count).isAtMost(room).select(count, integer(0)));

        Node stride = code.word(0, Type.I32);
        Variable done = code.variable(integer(0));
        code.rolledLoop(done, scored, integer(BlockFold.PER_GROUP), () -> {
            Node place = code.compute(done.add(thread.shiftRight(Integer.numberOfTrailingZeros(BlockFold.THREADS))));
            Node exists = code.compute(place.isLess(scored));
            Node position =
                    code.load(survivors, place.apply(Op.MIN, scored.sub(1)), 1).getFirst();
            Node row = code.compute(code.word(1, Type.I32).add(position));
            score.rankPair(
                    code,
                    row,
                    query,
                    stride,
                    exists,
                    rank -> code.store(
                            Region.global(6, Type.I64),
                            query.mul(room).add(first).add(place),
                            List.of(SelectSchedule.key(
                                    rank, code.word(5, Type.I32).add(position)))));
        });
        return code.build("halfulp_survivors");
    }

    /** Lists the group's survivors, of which this thread looks at four from a position on, and gives their number. */
    private static Node gather(ProgramBuilder code, Node query, Node position, Region survivors) {
        Node threshold = code.load(Region.global(4, Type.I32), query, 1).getFirst();
        Region counter = code.counter();
        code.when(position.isLess(code.word(2, Type.I32)), () -> {
            Node at = query.mul(code.word(3, Type.I32))
                    .add(code.word(4, Type.I32))
                    .add(position);
            List<Variable> uppers = code.load(Region.global(3, Type.I32), at, RUN);
            for (int k = 0; k < RUN; k++) {
                Node survivor = position.add(k);
                code.when(
                        threshold.isAtMost(uppers.get(k)),
                        () -> code.store(
                                survivors, code.atomic(Op.ADD, counter, integer(0), integer(1)), List.of(survivor)));
            }
        });
        code.barrier();
        return code.load(counter, integer(0), 1).getFirst();
    }
}
