package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.graph.Definition;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Order;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Decides which terms are stored, and which kernel computes each of the others. It goes from the results back. A term joins a kernel
 * that holds all its users, and one that is cheaper to compute again than to store joins each kernel that uses it.
 */
final class Fusion {
    /** Sizes that a kernel is kept within. A function may be thousands of instructions, all of which a GPU's compiler is given. */
    private record Limits(int operations, int functions, int arrays) {}

    private static final Limits OF_A_MODEL = new Limits(96, 8, 24);

    /** A thread has a copy of the code for each of its elements, so only short kernels are worth keeping rows on chip for. */
    private static final Limits ON_CHIP = new Limits(48, 3, 8);

    /** The longest row whose functions an expression keeps for a later kernel. A tile of such rows stays in the cache. */
    private static final int LONGEST_KEPT_ROW = 1 << 16;

    /** The most operations that are computed again, in each kernel that reads them, from operands that are smaller than they are. */
    private static final int DEEPEST_BROADCAST = 12;

    private final Order order;
    private final boolean isExpression;
    private final int longestRowOnChip;

    /** By the index of a term. */
    private final int[] uses;

    private final boolean[] stored;
    private final boolean[] kept;
    private final boolean[] ofScalars;

    /** For a term that is larger than all that it is made from, as a mask of pairs of positions is, its operations; and else 0. */
    private final int[] broadcastCost;

    /**
     * @param onDevice by index, the terms that the device needs
     * @param isExpression whether the graph is a user's expression, which is to take little memory, and is never cut into more kernels
     */
    Fusion(Order order, boolean[] onDevice, boolean isExpression, int longestRowOnChip) {
        this.order = order;
        this.isExpression = isExpression;
        this.longestRowOnChip = longestRowOnChip;
        uses = new int[order.size()];
        stored = new boolean[order.size()];
        kept = new boolean[order.size()];
        ofScalars = new boolean[order.size()];
        broadcastCost = new int[order.size()];
        for (int index = 0; index < order.size(); index++) {
            if (onDevice[index]) {
                survey(index, order.get(index));
            }
        }
    }

    private void survey(int index, Term term) {
        boolean fuses = term.operator() != null
                || term.definition instanceof Definition.Reduced
                || term.definition instanceof Definition.Scattered;
        boolean allScalars = term.operator() != null;
        boolean allSmaller = allScalars && term.operator() != Operator.FUNCTION;
        int cost = 1;
        for (Term operand : Planner.isComputed(term) ? term.operands : new Term[0]) {
            int own = order.indexOf(operand);
            uses[own]++;
            stored[own] |= !fuses;
            allScalars &= ofScalars[own];
            allSmaller &= operand.length < term.length || broadcastCost[own] > 0;
            cost += broadcastCost[own];
            if (term.definition instanceof Definition.Reduced reduced
                    && reduced.axis() == operand.rank() - 1
                    && operand.rank() > 0
                    && operand.shape[reduced.axis()] <= LONGEST_KEPT_ROW) {
                kept[own] |= operand.operator() == Operator.FUNCTION;
            }
        }
        if (term.definition instanceof Definition.Scattered) {
            store(term.operands[1]);
        }
        ofScalars[index] = allScalars || term.definition instanceof Definition.Scalar;
        broadcastCost[index] = allSmaller && cost <= DEEPEST_BROADCAST ? cost : 0;
    }

    void store(Term term) {
        stored[order.indexOf(term)] = true;
    }

    boolean isStored(Term term) {
        return stored[order.indexOf(term)];
    }

    /**
     * The kernel of some stored terms. Those of all later terms have been asked for.
     *
     * @param isDense whether its results are written with no gaps, as products and kernels that keep rows on chip need
     */
    Group group(List<Term> roots, long[] space, boolean isDense) {
        Group group = null;
        if (longestRowOnChip > 0 && isDense && roots.getFirst().operator() != null) {
            boolean onePerRow = space.length > 0 && space[space.length - 1] == 1;
            group = new Growth(roots, space, true, false).grow();
            group = group.rowTotals > (onePerRow ? 1 : 0) ? group : null;
        }
        if (group == null) {
            Definition root = roots.getFirst().definition;
            boolean isMap = !(root instanceof Definition.Reduced || root instanceof Definition.Scattered);
            group = new Growth(roots, space, false, isDense && isMap).grow();
        }
        for (Term needed : group.needs) {
            store(needed);
        }
        return group;
    }

    /** Grows one kernel from its roots. It meets each term after all of that term's users. */
    private final class Growth {
        private final Group group;
        private final boolean onChip;
        private final boolean takesProduct;
        private final Limits limits;
        private final TreeSet<Integer> frontier = new TreeSet<>();

        /** For each term at the frontier, its uses by terms that no other kernel has. */
        private final Map<Term, Integer> ownUses = new HashMap<>();

        private int reads;

        Growth(List<Term> roots, long[] space, boolean onChip, boolean takesProduct) {
            this.group = new Group(roots, space);
            this.onChip = onChip;
            this.takesProduct = takesProduct;
            this.limits = onChip ? ON_CHIP : isExpression ? null : OF_A_MODEL;
        }

        Group grow() {
            for (Term root : group.roots) {
                join(root, true);
            }
            while (!frontier.isEmpty()) {
                int index = frontier.pollLast();
                Term term = order.get(index);
                boolean isOwn = !stored[index] && ownUses.getOrDefault(term, 0) == uses[index];
                if (Planner.isComputed(term) && joins(index, term, isOwn)) {
                    join(term, isOwn);
                } else {
                    group.needs.add(term);
                    reads++;
                }
            }
            return group;
        }

        private boolean joins(int index, Term term, boolean isOwn) {
            boolean isFull = term.length == Shapes.size(group.space);
            if (limits != null
                    && (group.operations >= limits.operations()
                            || reads + frontier.size() + term.operands.length > limits.arrays()
                            || (term.operator() == Operator.FUNCTION && group.functions >= limits.functions()))) {
                return false;
            } else if (term.operator() != null) {
                return ofScalars[index]
                        || (!stored[index] && broadcastCost[index] > 0)
                        || (isFull
                                ? isOwn || (!stored[index] && isRecomputed(index, term))
                                : onChip && isOwn && isPerRow(term));
            } else if (term.definition instanceof Definition.Reduced reduced) {
                return onChip && isOwn && reducesTheRows(term, reduced.axis());
            } else if (term.definition instanceof Definition.Gathered gathered) {
                return !onChip
                        && isOwn
                        && Arrays.equals(term.shape, group.space)
                        && readsAlongRows(term, gathered.layout());
            }
            return term.definition instanceof Definition.Multiplied
                    && takesProduct
                    && group.product == null
                    && isOwn
                    && isFull;
        }

        /** A reduction has to be given a gather whose rows are its lines, so only one that goes along the last axis takes any. */
        private boolean readsAlongRows(Term gather, Layout layout) {
            int last = gather.rank() - 1;
            boolean crossesRows = group.roots.getFirst().definition instanceof Definition.Reduced reduced
                    && reduced.axis() != Definition.Reduced.ALL
                    && reduced.axis() != last;
            return !crossesRows
                    && last >= 0
                    && (layout.repeats(last)
                            || (layout.strides[last] == 1
                                    && gather.operands[1]
                                            .layout()
                                            .expand(gather.shape)
                                            .repeats(last)));
        }

        private boolean isPerRow(Term term) {
            return term.rank() > 0 && term.columns() == 1;
        }

        /** A kernel with one result for each row learns from its first reduction what the rows are. */
        private boolean reducesTheRows(Term total, int axis) {
            long[] matrix = Shapes.broadcast(total.operands);
            if (axis != matrix.length - 1 || matrix[axis] == 1 || matrix[axis] > longestRowOnChip) {
                return false;
            } else if (group.rowTotals == 0 && Arrays.equals(total.shape, group.space)) {
                group.space = matrix;
            }
            return Arrays.equals(matrix, group.space);
        }

        private void join(Term term, boolean isOwn) {
            group.members.add(term);
            Operator operator = term.operator();
            group.operations += operator != null && operator.isWritten() ? 1 : 0;
            group.functions += operator == Operator.FUNCTION ? 1 : 0;
            group.rowTotals += onChip && term.definition instanceof Definition.Reduced ? 1 : 0;
            if (term.definition instanceof Definition.Multiplied) {
                group.product = term;
                reads++;
            } else if (term.definition instanceof Definition.Gathered) {
                reads += 2;
            } else {
                for (Term operand : term.operands) {
                    if (!Planner.isScalar(operand)) {
                        frontier.add(order.indexOf(operand));
                        ownUses.put(operand, ownUses.getOrDefault(operand, 0) + (isOwn ? 1 : 0));
                    }
                }
            }
        }
    }

    /** Whether each of the kernels that use a term computes it. */
    private boolean isRecomputed(int index, Term term) {
        return isExpression ? !kept[index] : isOneCheapStep(term) && startsFromMemory(fullOperand(term));
    }

    /** Whether a term takes one quick operation, and reads no more than storing it would leave to read. */
    private static boolean isOneCheapStep(Term term) {
        Operator operator = term.operator();
        return (operator == Operator.ADD
                        || operator == Operator.SUB
                        || operator == Operator.MUL
                        || operator == Operator.CAST
                        || operator == Operator.KEY
                        || operator == Operator.FALLING_KEY)
                && fullOperand(term) != null;
    }

    private boolean startsFromMemory(Term term) {
        return term.operator() == null
                ? !(term.definition instanceof Definition.Multiplied)
                : uses[order.indexOf(term)] > 1 && !isOneCheapStep(term);
    }

    /** The one operand that is as long as a term, or null if there are several or none. */
    private static Term fullOperand(Term term) {
        Term full = null;
        for (Term operand : term.operands) {
            if (operand.length == term.length && full != null) {
                return null;
            }
            full = operand.length == term.length ? operand : full;
        }
        return full;
    }
}
