package dev.halfulp.internal.onnx.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides which terms are stored, and which are computed inside the kernel of the one stored term that needs them. */
final class Kernels {
    /** This keeps a kernel within the engine's limits on buffers and operations. */
    private static final int MAX_TERMS = 24;

    /** Every term that the outputs need, operands first. */
    final List<Term> terms = new ArrayList<>();

    private final Map<Term, Integer> uses = new HashMap<>();
    private final Set<Term> stored = new HashSet<>();

    /** Takes whether the device reduces a row and maps it in one pass. */
    Kernels(List<Term> outputs, boolean rowsOnChip) {
        var pending = new ArrayDeque<>(outputs);
        while (!pending.isEmpty()) {
            Term term = pending.pop();
            if (uses.merge(term, 1, Integer::sum) == 1) {
                terms.add(term);
                pending.addAll(term.operands);
            }
        }
        terms.sort(Comparator.comparingLong(term -> term.serial));
        stored.addAll(outputs);
        storeBeforeReductions(rowsOnChip);
        fuse();
    }

    boolean isStored(Term term) {
        return stored.contains(term);
    }

    /** A product's epilogue ends before a reduction, and what several passes would each compute is computed once. */
    private void storeBeforeReductions(boolean rowsOnChip) {
        var epilogues = new HashSet<Term>();
        for (Term term : terms) {
            switch (term.definition) {
                case Definition.Multiplied _ -> epilogues.add(term);
                case Definition.Elementwise _
                when term.operands.stream().anyMatch(epilogues::contains) -> epilogues.add(term);
                case Definition.Reduction _ -> {
                    Term source = term.operands.getFirst();
                    if (epilogues.remove(source) || source.columns() == 1 || (!rowsOnChip && uses.get(source) > 1)) {
                        stored.add(source);
                    }
                }
                default -> {}
            }
        }
    }

    /** Goes from the outputs back. A term joins a kernel if all its users are in that one. */
    private void fuse() {
        var kernels = new HashMap<Term, Term>();
        var sizes = new HashMap<Term, Integer>();
        var withProduct = new HashSet<Term>();
        for (Term term : terms.reversed()) {
            Term kernel = kernels.get(term);
            boolean joins = !stored.contains(term)
                    && switch (term.definition) {
                        case Definition.Adapter _ -> true;
                        case Definition.Elementwise _, Definition.Reduction _ ->
                            sizes.merge(kernel, 1, Integer::sum) < MAX_TERMS;
                        case Definition.Multiplied _ -> term.columns() > 1 && withProduct.add(kernel);
                        default -> false;
                    };
            if (!joins) {
                stored.add(term);
                kernel = term;
            }
            boolean fusesOperands = term.definition instanceof Definition.Elementwise
                    || term.definition instanceof Definition.Reduction
                    || term.definition instanceof Definition.PerRow;
            for (Term operand : term.operands) {
                Term earlier = kernels.put(operand, kernel);
                if (!fusesOperands || (earlier != null && !earlier.equals(kernel))) {
                    stored.add(operand);
                }
            }
        }
    }
}
