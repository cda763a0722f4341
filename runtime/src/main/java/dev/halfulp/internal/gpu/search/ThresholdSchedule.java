package dev.halfulp.internal.gpu.search;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/**
 * Finds for each query a level that k of its buckets reach, as {@link BoundSchedule} has filled them. A work-group takes a query.
 * Its pointers are the buckets and the thresholds, and its words the buckets of a query and k, which must be fewer.
 */
public final class ThresholdSchedule {
    private ThresholdSchedule() {}

    public static Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 2, 2);
        Node query = code.query(Statement.Builtin.GROUP);
        Node buckets = code.word(0, Type.I32);
        var select = new RadixSelect(
                code,
                buckets,
                bucket -> code.load(
                                Region.global(0, Type.I32), query.mul(buckets).add(bucket), 1)
                        .getFirst()
                        .convert(Type.I64)
                        .shiftLeft(Integer.SIZE));
        Node floor = select.floor(code.word(1, Type.I32), Integer.BYTES);
        code.when(
                code.query(Statement.Builtin.THREAD).isEqual(0),
                () -> code.store(
                        Region.global(1, Type.I32),
                        query,
                        List.of(floor.shiftRight(Integer.SIZE).convert(Type.I32))));
        return code.build("halfulp_threshold");
    }
}
