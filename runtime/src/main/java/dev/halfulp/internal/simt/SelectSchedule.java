package dev.halfulp.internal.simt;

import static dev.halfulp.internal.simt.ProgramBuilder.integer;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Node.Variable;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Picks the best entries of each query. A work-group keeps a slab of them in registers, and finds the next best again and again
 * until it has enough or none beats the query's bar. It stores keys: a rank, with its position inverted in the low half. A list
 * that ends early is filled with {@link #END}.
 *
 * <p>Its pointers are the entries, each query's bar, and the lists. Its words are the entries of a query and the length of a list.
 *
 * @param entries i32 for ranks, or i64 for the keys that an earlier stage has picked
 */
public record SelectSchedule(Type entries) {
    private static final int PER_THREAD = 16;

    static final int SLAB = PER_THREAD * Schedules.GROUP;
    static final long END = Long.MIN_VALUE;

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, Schedules.GROUP, 3, 2);
        Node count = code.word(0, Type.I32);
        Node wanted = code.word(1, Type.I32);
        Node thread = code.query(Statement.Builtin.THREAD);
        Node group = code.query(Statement.Builtin.GROUP);
        Node slabs = code.ceilDiv(count, SLAB);
        Node query = code.compute(group.div(slabs));
        Node start = code.compute(group.sub(query.mul(slabs)).mul(SLAB).add(thread));
        Node bar = code.load(Region.global(1, Type.I32), query, 1).getFirst();
        Node end = Node.constant(Type.I64, END);
        var keys = new ArrayList<Node>();
        for (int offset = 0; offset < SLAB; offset += Schedules.GROUP) {
            Node position = code.compute(start.add(offset));
            Node entry = code.load(
                            Region.global(0, entries), query.mul(count).add(position.apply(Op.MIN, count.sub(1))), 1)
                    .getFirst();
            Node key = entries == Type.I64 ? entry : bar.isLess(entry).select(key(entry, position), end);
            keys.add(code.compute(position.isLess(count).select(key, end)));
        }
        Variable own = code.variable(keys.stream().reduce(Node::max).orElseThrow());
        Variable stored = code.variable(integer(0));
        Variable round = code.variable(integer(0));
        Region lists = Region.global(2, Type.I64);
        code.rolledLoop(round, wanted, integer(1), () -> {
            Variable best = code.variable(own);
            for (int distance = 1; distance < Schedules.GROUP; distance *= 2) {
                code.set(
                        best, best.max(code.fromPartner(List.of(best), distance).getFirst()));
            }
            Node found = code.fromFirstThread(best);
            // Keys differ, so only one thread has to look for its next.
            code.when(own.isEqual(found).and(end.isLess(found)), () -> {
                code.store(lists, group.mul(wanted).add(round), List.of(found));
                code.set(
                        own,
                        keys.stream()
                                .map(key -> key.isLess(found).select(key, end))
                                .reduce(Node::max)
                                .orElseThrow());
            });
            code.set(stored, found.isEqual(END).select(stored, round.add(1)));
            code.set(round, found.isEqual(END).select(wanted, round));
        });
        Variable rest = code.variable(stored.add(thread));
        code.rolledLoop(
                rest,
                wanted,
                integer(Schedules.GROUP),
                () -> code.store(lists, group.mul(wanted).add(rest), List.of(end)));
        return code.build("halfulp_select");
    }

    private static Node key(Node rank, Node position) {
        return rank.convert(Type.I64)
                .shiftLeft(Integer.SIZE)
                .or(integer(Integer.MAX_VALUE).sub(position).convert(Type.I64));
    }
}
