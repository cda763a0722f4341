package dev.halfulp.internal.gpu.program;

import dev.halfulp.internal.ir.ForeignFunction;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A GPU kernel. Its parameters are its pointers, then its 64-bit words.
 *
 * @param prefersRegisters whether a compiler is to give up occupancy rather than spill
 * @param variables every variable, in the order of their ids
 * @param regions every region that is not global
 */
public record Program(
        String name,
        int groupSize,
        boolean prefersRegisters,
        int pointers,
        int words,
        List<Node.Variable> variables,
        List<Region> regions,
        List<Table> tables,
        List<ForeignFunction> foreign,
        List<Statement> body) {

    /** The positions of the pointers behind which it may write. */
    public Set<Integer> writtenPointers() {
        return written(body)
                .filter(region -> region.space() == Region.Space.GLOBAL)
                .map(Region::id)
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Stream<Region> written(List<Statement> statements) {
        return statements.stream().flatMap(statement -> switch (statement) {
            case Statement.Store store -> Stream.of(store.region());
            case Statement.Atomic atomic -> Stream.of(atomic.region());
            case Statement.If branch -> Stream.concat(written(branch.then()), written(branch.otherwise()));
            case Statement.While loop -> written(loop.body());
            default -> Stream.empty();
        });
    }
}
