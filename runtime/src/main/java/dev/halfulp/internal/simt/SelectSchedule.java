package dev.halfulp.internal.simt;

import static dev.halfulp.internal.simt.ProgramBuilder.integer;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/**
 * Picks the best ranks of each query. A work-group takes a slab of them, and finds the next best again and again until it has
 * enough or none beats the query's bar. Each is stored with its position, inverted, in its low half, and a list that ends
 * early ends with {@link #END}.
 *
 * <p>Its pointers are the ranks, each query's bar, and the lists. Its words are the positions and the length of a list.
 */
public final class SelectSchedule {
    static final int SLAB = 16 * Schedules.GROUP;
    static final long END = Long.MIN_VALUE;

    private SelectSchedule() {}

    public static Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, Schedules.GROUP, 3, 2);
        Node positions = code.word(0, Type.I32);
        Node wanted = code.word(1, Type.I32);
        Node thread = code.query(Statement.Builtin.THREAD);
        Node group = code.query(Statement.Builtin.GROUP);
        Node slabs = code.compute(positions.add(SLAB - 1).div(integer(SLAB)));
        Node query = code.compute(group.div(slabs));
        Node start = code.compute(group.sub(query.mul(slabs)).mul(SLAB));
        Node end = code.compute(start.add(SLAB).apply(Op.MIN, positions));
        Node bar = code.load(Region.global(1, Type.I32), query, 1).getFirst();
        Variable last = code.variable(Node.constant(Type.I64, Long.MAX_VALUE));
        Variable found = code.variable(integer(0));
        code.loop(found, wanted, integer(1), () -> {
            Variable best = code.variable(last.like(END));
            Variable position = code.variable(start.add(thread));
            code.loop(position, end, integer(Schedules.GROUP), () -> {
                Node rank = code.load(
                                Region.global(0, Type.I32), query.mul(positions).add(position), 1)
                        .getFirst();
                Node key = rank.convert(Type.I64)
                        .shiftLeft(Integer.SIZE)
                        .or(integer(Integer.MAX_VALUE).sub(position).convert(Type.I64));
                code.set(best, bar.isLess(rank).and(key.isLess(last)).select(best.max(key), best));
            });
            for (int distance = 1; distance < Schedules.GROUP; distance *= 2) {
                code.set(
                        best, best.max(code.fromPartner(List.of(best), distance).getFirst()));
            }
            code.set(last, code.fromFirstThread(best));
            code.when(
                    thread.isEqual(0),
                    () -> code.store(
                            Region.global(2, Type.I64), group.mul(wanted).add(found), List.of(last)));
            code.set(found, last.isEqual(END).select(wanted, found));
        });
        return code.build("halfulp_select");
    }
}
