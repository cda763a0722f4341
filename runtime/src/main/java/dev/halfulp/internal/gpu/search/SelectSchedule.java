package dev.halfulp.internal.gpu.search;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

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
 * Picks the best entries of each query. A work-group takes a slab of them, and stores a list of the best in no order. It stores
 * keys: a rank, with its position inverted in the low half. A list that ends early is filled with {@link #END}.
 *
 * <p>Its pointers are the entries, the lists, and for candidates each query's number of them. Its words are the entries of a query,
 * those of a slab, the length of a list, the distance between the lists of two queries, where the first list starts, and for ranks
 * the position of the first.
 */
public enum SelectSchedule {
    RANKS,
    /** The lists of keys that an earlier stage has stored. */
    KEYS,
    /** A query's candidate keys, which fill the start of one slab. If there were more than fit, the list is empty. */
    CANDIDATES;

    static final long END = Long.MIN_VALUE;

    public Program program(Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, this == CANDIDATES ? 3 : 2, 6);
        Node entries = code.word(0, Type.I32);
        Node perSlab = code.word(1, Type.I32);
        Node wanted = code.word(2, Type.I32);
        Node thread = code.query(Statement.Builtin.THREAD);
        Node group = code.query(Statement.Builtin.GROUP);
        Node slabs = code.compute(entries.add(perSlab).sub(1).div(perSlab));
        Node query = code.compute(group.div(slabs));
        Node slab = code.compute(group.sub(query.mul(slabs)));
        Node start = code.compute(slab.mul(perSlab));
        Node origin = code.compute(query.mul(entries).add(start));
        Node position = code.compute(code.word(5, Type.I32).add(start));
        Node count = entries.sub(start).apply(Op.MIN, perSlab);
        if (this == CANDIDATES) {
            Node found = code.load(Region.global(2, Type.I32), query, 1).getFirst();
            count = found.isAtMost(entries).select(found, integer(0));
        }
        var select = new RadixSelect(code, code.compute(count), index -> {
            Node entry = code.load(Region.global(0, this == RANKS ? Type.I32 : Type.I64), origin.add(index), 1)
                    .getFirst();
            return this == RANKS ? key(entry, position.add(index)) : entry;
        });
        Node end = Node.constant(Type.I64, END);
        Node floor = code.compute(select.floor(wanted, Long.BYTES).max(end.add(1)));

        Region lists = Region.global(1, Type.I64);
        Node list = code.compute(
                query.mul(code.word(3, Type.I32)).add(code.word(4, Type.I32)).add(slab.mul(wanted)));
        Region stored = code.counter();
        // No two keys are equal, so at most the wanted number reach the floor.
        select.eachKey(key -> code.when(
                floor.isAtMost(key),
                () -> code.store(lists, list.add(code.atomic(Op.ADD, stored, integer(0), integer(1))), List.of(key))));
        code.barrier();
        Variable rest =
                code.variable(code.load(stored, integer(0), 1).getFirst().add(thread));
        code.rolledLoop(rest, wanted, integer(WorkGroups.SIZE), () -> code.store(lists, list.add(rest), List.of(end)));
        return code.build("halfulp_select");
    }

    static Node key(Node rank, Node position) {
        return rank.convert(Type.I64)
                .shiftLeft(Integer.SIZE)
                .or(integer(Integer.MAX_VALUE).sub(position).convert(Type.I64));
    }

    static int rank(long key) {
        return (int) (key >> Integer.SIZE);
    }

    static int position(long key) {
        return Integer.MAX_VALUE - (int) key;
    }
}
