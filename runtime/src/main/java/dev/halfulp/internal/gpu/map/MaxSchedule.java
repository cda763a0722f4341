package dev.halfulp.internal.gpu.map;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/** The largest integer term and its first position. Each work-group stores the two as a pair of i64. */
final class MaxSchedule {
    /** Enough to fill any card, and few enough for the host to finish. */
    static final int MAX_GROUPS = 2048;

    private final KernelOperands operands;
    private final ProgramBuilder code;
    private final Variable best;
    private final Variable position;

    MaxSchedule(KernelOperands operands, Type type) {
        this.operands = operands;
        this.code = operands.code;
        // If no term is larger than this, all are equal to it, and position 0 is right.
        this.best = code.variable(Node.constant(type, type == Type.I32 ? Integer.MIN_VALUE : Long.MIN_VALUE));
        this.position = code.variable(integer(0));
    }

    void emit(int pack) {
        Variable index = code.variable(code.globalThread().mul(pack));
        Node stride = code.compute(code.query(Statement.Builtin.GROUP_COUNT).mul(WorkGroups.SIZE * pack));
        code.loop(index, code.compute(operands.length.sub(pack - 1)), stride, () -> consider(index, pack));
        if (pack > 1) {
            code.loop(index, operands.length, integer(1), () -> consider(index, 1));
        }
        for (int distance = 1; distance < WorkGroups.SIZE; distance *= 2) {
            List<Variable> other = code.fromPartner(List.of(best, position), distance);
            Node earlierTie = other.get(0).isEqual(best).and(other.get(1).isLess(position));
            takeIf(best.isLess(other.get(0)).or(earlierTie), other.get(0), other.get(1));
        }
        code.when(
                code.query(Statement.Builtin.THREAD).isEqual(0),
                () -> code.store(
                        operands.own(Type.I64),
                        code.query(Statement.Builtin.GROUP).mul(2),
                        List.of(best.convert(Type.I64), position.convert(Type.I64))));
    }

    private void consider(Node index, int count) {
        List<List<Node>> elements = operands.evaluate(operands.load(index, count));
        for (int k = 0; k < count; k++) {
            Node term = elements.get(k).getFirst();
            takeIf(best.isLess(term), term, index.add(k));
        }
    }

    private void takeIf(Node condition, Node term, Node at) {
        Node wins = code.compute(condition);
        code.set(position, wins.select(at, position));
        code.set(best, wins.select(term, best));
    }
}
