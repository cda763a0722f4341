package dev.halfulp;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;

/** An expression of numbers alone. It becomes a term only when it meets a type. */
final class Untyped extends Expr {
    private final double value;

    /** The function and its operands are null for a single number. */
    private final Function<Term[], Term> function;

    private final Expr[] operands;

    /** The term that was last built, so that an expression that uses this one twice shares one term. */
    private volatile Typed last;

    private record Typed(DataType type, Term term) {}

    Untyped(double value) {
        super(null, null, null);
        this.value = value;
        function = null;
        operands = null;
    }

    Untyped(Function<Term[], Term> function, Expr[] operands) {
        super(null, null, null);
        value = 0;
        this.function = function;
        this.operands = operands;
    }

    /** Builds the term without recursion, so that a long chain cannot overflow the stack. */
    @Override
    Term in(DataType context) {
        if (operands == null) {
            Typed known = last;
            return known != null && known.type == context ? known.term : keep(context, Term.argument(context, value));
        }
        var terms = new IdentityHashMap<Expr, Term>();
        var pending = new ArrayDeque<>(List.of(this));
        while (!pending.isEmpty()) {
            Untyped next = pending.peek();
            Typed known = next.last;
            if (next.operands == null || (known != null && known.type == context)) {
                terms.putIfAbsent(pending.pop(), next.operands == null ? next.in(context) : known.term);
                continue;
            }
            var given = new Term[next.operands.length];
            int waiting = pending.size();
            for (int k = 0; k < given.length; k++) {
                given[k] = terms.get(next.operands[k]);
                if (given[k] == null) {
                    pending.push((Untyped) next.operands[k]);
                }
            }
            if (pending.size() == waiting) {
                terms.put(pending.pop(), next.keep(context, next.function.apply(given)));
            }
        }
        return terms.get(this);
    }

    private Term keep(DataType context, Term result) {
        last = new Typed(context, result);
        return result;
    }
}
