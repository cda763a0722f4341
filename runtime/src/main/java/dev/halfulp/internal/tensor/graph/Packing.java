package dev.halfulp.internal.tensor.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Joins the graphs of one model for sequences of different lengths, with no padding. Each product by the same weights
 * becomes one product of all their rows, and so does the work on single rows that follows it. What mixes rows, as attention
 * does, stays apart and reads its own slice. A row's sums do not depend on the other rows, so no bit changes.
 */
public final class Packing {
    private final RowSteps steps = new RowSteps();

    /** The matrix of all rows of each step that has been packed. */
    private final IdentityHashMap<RowSteps.Step, Term> packed = new IdentityHashMap<>();

    /** Operands that were computed apart and then joined. The key holds them and their numbers of rows. */
    private final Map<List<Object>, Term> joined = new HashMap<>();

    private final IdentityHashMap<Term, Term> rebuilt = new IdentityHashMap<>();

    private Packing() {}

    /**
     * Gives the outputs of one graph after those of the other, and takes the inputs in that order too.
     *
     * @param graphs the outputs of each. No term that varies is in two of them
     * @param slots the inputs that each has
     */
    public static List<Term> of(List<List<Term>> graphs, int slots) {
        var packing = new Packing();
        List<Order> orders = graphs.stream().map(Order::new).toList();
        for (int graph = 0; graph < orders.size(); graph++) {
            packing.moveInputs(orders.get(graph), graph * slots);
        }
        for (RowSteps.Step step : packing.steps.sharedBy(orders)) {
            packing.packed.put(step, packing.pack(step.terms()));
        }
        return graphs.stream().flatMap(List::stream).map(packing::rebuilt).toList();
    }

    private void moveInputs(Order graph, int firstSlot) {
        for (int index = 0; index < graph.size(); index++) {
            Term term = graph.get(index);
            if (term.definition instanceof Definition.Input input) {
                rebuilt.put(term, Term.input(firstSlot + input.slot(), term.type, term.shape));
            }
        }
    }

    private Term pack(List<Term> terms) {
        Term first = terms.getFirst();
        var operands = new Term[first.operands.length];
        for (int k = 0; k < operands.length; k++) {
            Term operand = first.operands[k];
            if (first.definition instanceof Definition.Multiplied && k == 1) {
                operands[k] = Moves.reshape(operand, operand.rows(), operand.columns());
            } else if (steps.isSameForAllRows(operand)) {
                operands[k] = operand.rank() <= 1 ? operand : Moves.reshape(operand, operand.columns());
            } else {
                operands[k] = rowsOf(terms, k);
            }
        }
        return switch (first.definition) {
            case Definition.Multiplied product -> Products.contract(product.order(), operands[0], operands[1]);
            case Definition.Reduced reduced -> Reductions.reduced(reduced.kind(), 1, operands);
            default -> Arithmetic.apply((Definition.Elementwise) first.definition, first.type, operands);
        };
    }

    /** One matrix of what each of a step's terms has for an operand, with a row for each of the term's own. */
    private Term rowsOf(List<Term> terms, int k) {
        RowSteps.Step source = steps.of(terms.getFirst().operands[k]);
        boolean isPacked = packed.containsKey(source);
        var key = new ArrayList<Object>();
        for (int graph = 0; graph < terms.size(); graph++) {
            Term operand = terms.get(graph).operands[k];
            isPacked &= source != null
                    && source.equals(steps.of(operand))
                    && operand.rows() == terms.get(graph).rows();
            key.add(operand);
            key.add(terms.get(graph).rows());
        }
        return isPacked ? packed.get(source) : joined.computeIfAbsent(key, _ -> join(terms, k));
    }

    private Term join(List<Term> terms, int k) {
        var parts = new ArrayList<Term>();
        for (Term term : terms) {
            Term operand = rebuilt(term.operands[k]);
            Term spread = Moves.expand(operand, Shapes.with(term.shape, term.rank() - 1, operand.columns()));
            parts.add(Moves.reshape(spread, term.rows(), operand.columns()));
        }
        return Moves.concat(parts, 0);
    }

    /** A term of one graph, computed from the steps that have been packed so far. */
    private Term rebuilt(Term root) {
        var stack = new ArrayDeque<>(List.of(root));
        while (!stack.isEmpty()) {
            Term term = stack.peek();
            RowSteps.Step step = steps.of(term);
            int waiting = stack.size();
            if (!term.varies) {
                rebuilt.put(term, term);
            } else if (packed.containsKey(step)) {
                rebuilt.computeIfAbsent(term, _ -> sliceFor(term, step));
            } else if (!rebuilt.containsKey(term)) {
                Arrays.stream(term.operands)
                        .filter(operand -> !rebuilt.containsKey(operand))
                        .forEach(stack::push);
                if (stack.size() > waiting) {
                    continue;
                }
                rebuilt.put(
                        term,
                        with(
                                term,
                                Arrays.stream(term.operands).map(rebuilt::get).toArray(Term[]::new)));
            }
            stack.pop();
        }
        return rebuilt.get(root);
    }

    private Term sliceFor(Term term, RowSteps.Step step) {
        long start = step.terms().stream()
                .takeWhile(other -> other != term.source())
                .mapToLong(Term::rows)
                .sum();
        return Moves.reshape(Moves.slice(packed.get(step), 0, start, term.rows(), 1), term.shape);
    }

    /** A term of other operands, which may be views where its own are not. */
    private static Term with(Term term, Term[] operands) {
        if (Arrays.equals(operands, term.operands)) {
            return term;
        }
        return switch (term.definition) {
            case Definition.Elementwise operation -> Arithmetic.apply(operation, term.type, operands);
            case Definition.View view -> Moves.strided(operands[0], view.layout());
            case Definition.Multiplied product -> Products.contract(product.order(), operands[0], operands[1]);
            case Definition.Joined join -> Moves.concat(List.of(operands), join.axis());
            case Definition.Walked walked -> Products.walk(walked.forest(), operands[0]);
            case Definition.Gathered gathered -> {
                Term source = Moves.contiguous(operands[0]);
                long offset = gathered.layout().offset + source.layout().offset;
                yield Moves.gathered(source.source(), gathered.layout().at(offset), operands[1], gathered.reach());
            }
            default -> term.with(operands);
        };
    }
}
