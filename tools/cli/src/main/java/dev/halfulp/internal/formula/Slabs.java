package dev.halfulp.internal.formula;

import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.Definition;
import dev.halfulp.internal.tensor.graph.Order;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/**
 * Cuts a large term along its first axis, where nothing mixes along that, so that each part is read, computed and written while it is in the cache.
 */
final class Slabs {
    /** About the elements of a slab. */
    private static final long ELEMENTS = 1 << 20;

    private final HostArrays arrays;
    private final Term whole;

    /** A leaf for each computed term that all slabs read, which is computed once. */
    private final Map<Term, Term> shared = new HashMap<>();

    Slabs(HostArrays arrays, Term whole) {
        this.arrays = arrays;
        this.whole = whole;
    }

    boolean suit() {
        if (whole.length <= ELEMENTS || whole.shape[0] == 1) {
            return false;
        }
        var order = new Order(List.of(whole));
        var isCut = new HashSet<>(List.of(whole));
        for (int index = order.size() - 1; index >= 0; index--) {
            Term term = order.get(index);
            if (isCut.contains(term) && hasRows(term) && arrays.arrayOf(term) == null) {
                if (term.operator() == null
                        && !(term.definition instanceof Definition.Reduced reduced && reduced.axis() > 0)) {
                    return false;
                }
                isCut.addAll(List.of(term.operands));
            }
        }
        return true;
    }

    private boolean hasRows(Term term) {
        return term.rank() == whole.rank() && term.shape[0] == whole.shape[0];
    }

    /** Each slab is computed when it is asked for, into the memory of the one before it. */
    Iterable<NdArray> each() {
        long rows = whole.shape[0];
        long rowLength = whole.length / rows;
        long step = Math.max(ELEMENTS / rowLength, 1);
        NdArray room = NdArray.allocate(List.of(step * rowLength), HostArrays.dtypeOf(whole.type));
        LongFunction<NdArray> compute = slab -> {
            long count = Math.min(step, rows - slab * step);
            var parts = new HashMap<Term, Term>();
            Term part = cut(whole, slab * step, count, parts);
            var result = new NdArray(
                    HostArrays.shapeOf(part),
                    room.dtype(),
                    room.rows(0, part.length).data());
            arrays.computeInto(part, result);
            parts.values().forEach(arrays::remove);
            return result;
        };
        return () ->
                LongStream.range(0, Math.ceilDiv(rows, step)).mapToObj(compute).iterator();
    }

    private Term cut(Term term, long first, long count, Map<Term, Term> parts) {
        if (!hasRows(term)) {
            boolean isComputed = term.source().operands.length > 0 && term.rank() > 0 && term.type.isFloat();
            return isComputed ? shared.computeIfAbsent(term, _ -> arrays.add(arrays.compute(term))) : term;
        } else if (!parts.containsKey(term)) {
            var operands = new Term[term.operands.length];
            for (int k = 0; k < operands.length; k++) {
                operands[k] = cut(term.operands[k], first, count, parts);
            }
            parts.put(
                    term,
                    term.definition instanceof Definition.Elementwise operation
                            ? Arithmetic.apply(operation, term.type, operands)
                            : term.definition instanceof Definition.Reduced reduced
                                    ? Reductions.reduced(reduced.kind(), reduced.axis(), operands)
                                    : arrays.add(arrays.arrayOf(term).rows(first, count)));
        }
        return parts.get(term);
    }
}
