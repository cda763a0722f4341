package dev.halfulp.internal.gpu.trees;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import java.util.List;

/**
 * Decision trees in two programs. In the first a thread takes one row down one tree, and stores where its leaf's weights are. In
 * the second a thread combines one row's weights for one output, in the order of the trees.
 *
 * <p>The pointers of both are the forest's four tables, the leaves (tree after tree), and the rows or the totals. Their words
 * are the offset of those, the rows, the trees, and the features or the outputs.
 */
public final class ForestPrograms {
    private ForestPrograms() {}

    public static Program walk(Type type, Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 6, 4);
        Node rows = code.word(1, Type.I32);
        Node thread = code.globalThread();
        Node tree = code.compute(thread.div(rows));
        code.when(tree.isLess(code.word(2, Type.I32)), () -> {
            Node start = code.compute(code.word(0, Type.I64)
                    .add(thread.sub(tree.mul(rows)).convert(Type.I64).mul(code.word(3, Type.I64))));
            List<Variable> fields = code.load(Region.global(1, Type.I32), tree.mul(Forest.FIELDS), Forest.FIELDS);
            Variable node = code.variable(fields.get(Forest.ROOT));
            Variable level = code.variable(integer(0));
            code.rolledLoop(level, fields.get(Forest.DEPTH), integer(1), () -> {
                List<Variable> split = code.load(Region.global(0, Type.I32), node.mul(Forest.FIELDS), Forest.FIELDS);
                Node threshold = code.load(Region.global(2, Type.F64), node, 1).getFirst();
                Node value = code.load(
                                Region.global(5, type),
                                start.add(split.get(Forest.FEATURE).convert(Type.I64)),
                                1)
                        .getFirst();
                Node right = value.isNaN()
                        .select(
                                split.get(Forest.MISSING),
                                value.convert(Type.F64).isAtMost(threshold).select(integer(0), integer(1)));
                code.set(level, split.get(Forest.LEFT).isEqual(node).select(fields.get(Forest.DEPTH), level));
                code.set(node, split.get(Forest.LEFT).add(right));
            });
            code.store(
                    Region.global(4, Type.I32),
                    thread,
                    code.load(
                            Region.global(0, Type.I32), node.mul(Forest.FIELDS).add(Forest.WEIGHTS), 1));
        });
        return code.build("halfulp_walk");
    }

    public static Program combine(Forest.Aggregate aggregate, Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 6, 4);
        Node rows = code.word(1, Type.I32);
        Node outputs = code.word(3, Type.I32);
        Node thread = code.globalThread();
        Node output = code.compute(thread.div(rows));
        Node row = code.compute(thread.sub(output.mul(rows)));
        code.when(output.isLess(outputs), () -> {
            Variable total = code.variable(Node.constant(Type.F64, aggregate.identity));
            Variable tree = code.variable(integer(0));
            code.loop(tree, code.word(2, Type.I32), integer(1), () -> {
                List<Variable> fields = code.load(Region.global(1, Type.I32), tree.mul(Forest.FIELDS), Forest.FIELDS);
                Node own = code.compute(output.sub(fields.get(Forest.FIRST_OUTPUT)));
                code.when(own.isGreater(-1).and(own.isLess(fields.get(Forest.WIDTH))), () -> {
                    Node leaf = code.load(
                                    Region.global(4, Type.I32), tree.mul(rows).add(row), 1)
                            .getFirst();
                    code.set(
                            total,
                            total.apply(
                                    aggregate.op,
                                    code.load(Region.global(3, Type.F64), leaf.add(own), 1)
                                            .getFirst()));
                });
            });
            code.store(
                    Region.global(5, Type.F64),
                    code.word(0, Type.I64).add(row.mul(outputs).add(output).convert(Type.I64)),
                    List.of(StoredValues.canonical(total)));
        });
        return code.build("halfulp_combine");
    }
}
