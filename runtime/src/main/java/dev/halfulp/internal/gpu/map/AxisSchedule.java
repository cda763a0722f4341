package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * A reduction of each row or each column. Each block of terms is folded separately, and where a row or column has
 * several blocks, further stages combine their results.
 */
final class AxisSchedule {
    /** The results that a thread of a further stage joins. */
    static final int RADIX = 16;

    private AxisSchedule() {}

    /** The number of work-groups for {@code lines} rows or columns of {@code blocks} blocks each. */
    static long groups(Kernel.Span span, long lines, long blocks) {
        return span == Kernel.Span.ROW
                ? Math.ceilDiv(lines * blocks, BlockFold.PER_GROUP)
                : Math.ceilDiv(lines, BlockFold.PER_GROUP) * blocks;
    }

    /** Stores the result of each block, line after line. Neighbouring threads read neighbouring memory on either axis. */
    static void emit(KernelOperands operands, Kernel kernel, boolean packed) {
        ProgramBuilder code = operands.code;
        boolean rows = kernel.span() == Kernel.Span.ROW;
        Node thread = code.query(Statement.Builtin.THREAD);
        Node low = code.compute(thread.and(BlockFold.THREADS - 1));
        Node high = code.compute(thread.shiftRight(Integer.numberOfTrailingZeros(BlockFold.THREADS)));
        Node group = code.compute(code.query(Statement.Builtin.GROUP).add(operands.extra(KernelOperands.Extra.FIRST)));
        Node lines = operands.extra(KernelOperands.Extra.COUNT);
        Node blocks = code.compute(operands.length.add(Summation.BLOCK - 1).div(lines.like(Summation.BLOCK)));
        Node line;
        Node block;
        if (rows) {
            Node unit = code.compute(group.mul(BlockFold.PER_GROUP).add(high));
            line = code.compute(unit.div(blocks));
            block = code.compute(unit.sub(line.mul(blocks)));
        } else {
            Node strips = code.compute(lines.add(BlockFold.PER_GROUP - 1).div(lines.like(BlockFold.PER_GROUP)));
            block = code.compute(group.div(strips));
            line = code.compute(
                    group.sub(block.mul(strips)).mul(BlockFold.PER_GROUP).add(low));
        }
        Node columns = code.compute(operands.extra(KernelOperands.Extra.COLUMNS).convert(Type.I64));
        var fold = new BlockFold(operands, kernel, (index, count) -> {
            Node row = rows ? line : index;
            Node column = rows ? index : line;
            return operands.load(
                    new KernelOperands.Position(
                            row.convert(Type.I64).mul(columns).add(column.convert(Type.I64)), row, column),
                    count);
        });
        Node part = rows ? low : high;
        Node limit = line.isLess(lines).select(operands.length, lines.like(0));
        Node result = code.compute(
                fold.emit(block.mul(Summation.BLOCK), limit, part, rows ? 1 : BlockFold.PER_GROUP, rows && packed));
        code.when(
                part.isEqual(0).and(line.isLess(lines)),
                () -> operands.write(operands.lastArray(), line.mul(blocks).add(block), List.of(result)));
    }

    /** A further stage. Its words are the lines, the results that each has, and the offset of the output. */
    static Program join(Type type, Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 2, 3);
        Node thread = code.globalThread();
        Node count = code.word(1, Type.I32);
        Node fewer = code.compute(count.add(RADIX - 1).div(count.like(RADIX)));
        Node line = code.compute(thread.div(fewer));
        Node first = code.compute(thread.sub(line.mul(fewer)).mul(RADIX));
        code.when(line.isLess(code.word(0, Type.I32)), () -> {
            List<Node> level = IntStream.range(0, RADIX)
                    .<Node>mapToObj(k -> {
                        Node.Variable part = code.variable(Kernel.identity(type));
                        code.when(
                                first.add(k).isLess(count),
                                () -> code.set(
                                        part,
                                        code.load(
                                                        Region.global(0, type),
                                                        line.mul(count)
                                                                .add(first)
                                                                .add(k),
                                                        1)
                                                .getFirst()));
                        return part;
                    })
                    .toList();
            while (level.size() > 1) {
                level = level.stream()
                        .gather(Gatherers.windowFixed(2))
                        .map(pair -> BlockFold.join(pair.getFirst(), pair.getLast()))
                        .toList();
            }
            code.store(Region.global(1, type), code.word(2, Type.I64).add(thread.convert(Type.I64)), level);
        });
        return code.build("halfulp_join_lines");
    }
}
