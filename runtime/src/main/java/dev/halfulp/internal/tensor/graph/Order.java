package dev.halfulp.internal.tensor.graph;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Every term that some roots need, each once and after its operands. Of those, a product's right factor comes first, and otherwise the
 * deepest: so a chain of work on rows is not broken by work that its end needs. The walk keeps its own stack, so any depth fits.
 */
public final class Order {
    /** So few terms are searched for, which is far quicker than giving each an identity hash. */
    private static final int FEW = 24;

    /** Null while there are few. */
    private IdentityHashMap<Term, Integer> indices;

    private Term[] terms = new Term[8];
    private int size;

    public Order(List<Term> roots) {
        var stack = new Term[8];
        var visited = new int[8];
        for (int k = 0; k < roots.size(); k++) {
            stack[0] = roots.get(k);
            visited[0] = 0;
            for (int top = indexOf(stack[0]) >= 0 ? -1 : 0; top >= 0; ) {
                Term term = stack[top];
                if (visited[top] == term.operands.length) {
                    add(term);
                    top--;
                    continue;
                }
                Term next = operandInTurn(term, visited[top]++);
                if (indexOf(next) < 0) {
                    if (++top == stack.length) {
                        stack = Arrays.copyOf(stack, 2 * top);
                        visited = Arrays.copyOf(visited, 2 * top);
                    }
                    stack[top] = next;
                    visited[top] = 0;
                }
            }
        }
    }

    private static Term operandInTurn(Term term, int turn) {
        Term[] operands = term.operands;
        boolean swaps = operands.length == 2
                && ((term.definition instanceof Definition.Multiplied && !isExpandedLate(term))
                        || operands[1].depth > operands[0].depth);
        return operands[swaps ? 1 - turn : turn];
    }

    /** A right factor that one map makes in each run, as from packed weights, waits for its left one. Otherwise all would exist at once. */
    private static boolean isExpandedLate(Term product) {
        Term right = product.operands[1];
        return right.varies && right.depth < Term.KERNEL_DEPTH && product.operands[0].depth >= Term.KERNEL_DEPTH;
    }

    private void add(Term term) {
        if (size == terms.length) {
            terms = Arrays.copyOf(terms, 2 * size);
        }
        terms[size++] = term;
        if (size > FEW) {
            indices = indices != null ? indices : new IdentityHashMap<>();
            for (int index = indices.size(); index < size; index++) {
                indices.put(terms[index], index);
            }
        }
    }

    /** Rebuilds a graph from the leaves up. The rule is given each term, and what its operands have become. */
    public static List<Term> rewrite(List<Term> roots, BiFunction<Term, Term[], Term> rule) {
        var order = new Order(roots);
        var results = new Term[order.size];
        for (int index = 0; index < order.size; index++) {
            Term term = order.terms[index];
            var operands = new Term[term.operands.length];
            for (int k = 0; k < operands.length; k++) {
                operands[k] = results[order.indexOf(term.operands[k])];
            }
            results[index] = rule.apply(term, operands);
        }
        return roots.stream().map(root -> results[order.indexOf(root)]).toList();
    }

    public int size() {
        return size;
    }

    public Term get(int index) {
        return terms[index];
    }

    /** It is -1 for a term that is not among them. */
    public int indexOf(Term term) {
        if (indices != null) {
            return indices.getOrDefault(term, -1);
        }
        int index = size - 1;
        while (index >= 0 && !terms[index].equals(term)) {
            index--;
        }
        return index;
    }
}
