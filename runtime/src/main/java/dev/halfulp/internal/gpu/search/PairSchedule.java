package dev.halfulp.internal.gpu.search;

import dev.halfulp.internal.gpu.map.BlockFold;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/**
 * Ranks the scores of listed pairs of a row and a query. Its pointers are those of {@link RowScore}, the pairs, and a rank for each.
 * Its words are the stride, the first pair, and the number of pairs.
 */
public record PairSchedule(RowScore score) {
    static int groups(int pairs) {
        return Math.ceilDiv(pairs, BlockFold.PER_GROUP);
    }

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 5, 3);
        Node thread = code.globalThread();
        Node place = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(BlockFold.THREADS)));
        Node count = code.word(2, Type.I32);
        Node index = code.compute(code.word(1, Type.I32).add(place.apply(Op.MIN, count.sub(1))));
        List<Variable> pair = code.load(Region.global(3, Type.I32), index.mul(2), 2);
        score.rankPair(
                code,
                pair.getFirst(),
                pair.getLast(),
                code.word(0, Type.I32),
                code.compute(place.isLess(count)),
                rank -> code.store(Region.global(4, Type.I32), index, List.of(rank)));
        return code.build("halfulp_pairs");
    }
}
