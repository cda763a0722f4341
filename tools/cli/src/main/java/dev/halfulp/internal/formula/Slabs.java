package dev.halfulp.internal.formula;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.NdArray;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** Cuts a large elementwise term along its first axis, so that each part can be written while it is still in the cache. */
final class Slabs {
    /** About the elements of a slab. */
    private static final long ELEMENTS = 1 << 20;

    private Slabs() {}

    static boolean suit(Term term) {
        return NdArray.count(term.shape()) > ELEMENTS && term.shape().getFirst() > 1 && isElementwise(term);
    }

    private static boolean isElementwise(Term term) {
        return term instanceof Term.Call call
                ? call.arguments().stream().allMatch(Slabs::isElementwise)
                : term instanceof Term.Array || term.shape().isEmpty();
    }

    /** Each slab is computed when it is asked for, into the memory of the one before it. */
    static Iterable<NdArray> of(Term term, DType dtype, BiConsumer<Term, NdArray> computeInto) {
        long rows = term.shape().getFirst();
        long rowLength = NdArray.count(term.shape()) / rows;
        long step = Math.max(ELEMENTS / rowLength, 1);
        NdArray room = NdArray.allocate(List.of(step * rowLength), dtype);
        LongFunction<NdArray> compute = slab -> {
            long count = Math.min(step, rows - slab * step);
            Term part = new Cut(term.shape().size(), slab * step, count, new IdentityHashMap<>()).of(term);
            var result = new NdArray(
                    part.shape(), dtype, room.rows(0, count * rowLength).data());
            computeInto.accept(part, result);
            return result;
        };
        return () ->
                LongStream.range(0, Math.ceilDiv(rows, step)).mapToObj(compute).iterator();
    }

    /** Some rows of a term of a certain rank. An array that is named twice is cut once, so that it is also read once. */
    private record Cut(int rank, long first, long count, IdentityHashMap<NdArray, NdArray> done) {
        Term of(Term term) {
            if (term.shape().size() < rank || term.shape().getFirst() == 1) {
                return term;
            } else if (term instanceof Term.Array(NdArray array)) {
                return new Term.Array(done.computeIfAbsent(array, _ -> array.rows(first, count)));
            }
            var call = (Term.Call) term;
            var arguments = new ArrayList<Term>();
            call.arguments().forEach(argument -> arguments.add(of(argument)));
            return Term.Call.of(call.function(), arguments);
        }
    }
}
