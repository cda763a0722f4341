package dev.halfulp.internal.tensor.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the terms that do the same to each row in several graphs, by value numbering. A step is a product by constant
 * weights, or an elementwise operation or a reduction of the last axis that reads an earlier step.
 */
final class RowSteps {
    /** The term of each graph that has the step. */
    static final class Step {
        private final List<Term> terms = new ArrayList<>();

        List<Term> terms() {
            return terms;
        }
    }

    /** Stands in a key for an operand that is neither a step nor the same for all rows. */
    private record Other(DataType type, int columns) {}

    /** Layers that share their weights have equal forms, and the occurrence tells them apart. */
    private record Key(List<Object> form, int occurrence) {}

    private final Map<Key, Step> byKey = new HashMap<>();
    private final IdentityHashMap<Term, Step> byTerm = new IdentityHashMap<>();

    /** Equal constants of different graphs get one number. */
    private final Map<List<Object>, Integer> numbers = new HashMap<>();

    private final IdentityHashMap<Term, Integer> constants = new IdentityHashMap<>();

    /** The steps that all of some graphs have, each after those that it reads. */
    List<Step> sharedBy(List<Order> graphs) {
        List<List<Step>> found = graphs.stream().map(this::number).toList();
        return found.getFirst().stream()
                .filter(step -> step.terms.size() == graphs.size())
                .toList();
    }

    /** The step whose rows a term has, or null. */
    Step of(Term term) {
        return term.isWhole() && term.columns() == term.source().columns() ? byTerm.get(term.source()) : null;
    }

    boolean isSameForAllRows(Term term) {
        return constants.containsKey(term) && term.rows() == 1;
    }

    /** Weights that each run expands anew vary by name, but read no input. */
    private boolean isConstant(Term term) {
        return !term.varies
                || term.definition instanceof Definition.Scalar
                || (term.operands.length > 0 && Arrays.stream(term.operands).allMatch(constants::containsKey));
    }

    private List<Step> number(Order order) {
        var occurrences = new HashMap<List<Object>, Integer>();
        var steps = new ArrayList<Step>();
        for (int index = 0; index < order.size(); index++) {
            Term term = order.get(index);
            if (isConstant(term)) {
                constants.computeIfAbsent(term, _ -> numbers.computeIfAbsent(valueOf(term), _ -> numbers.size()));
            } else if (term.length > 0 && isStep(term)) {
                List<Object> form = formOf(term);
                Step step =
                        byKey.computeIfAbsent(new Key(form, occurrences.merge(form, 1, Integer::sum)), _ -> new Step());
                step.terms.add(term);
                byTerm.put(term, step);
                steps.add(step);
            }
        }
        return steps;
    }

    private boolean isStep(Term term) {
        Term[] operands = term.operands;
        return switch (term.definition) {
            case Definition.Multiplied _ ->
                constants.containsKey(operands[1]) && operands[1].rows() == operands[0].columns();
            case Definition.Reduced reduced -> reduced.axis() == term.rank() - 1 && readsStep(term);
            case Definition.Elementwise operation -> operation.check() == null && readsStep(term);
            default -> false;
        };
    }

    private boolean readsStep(Term term) {
        return Arrays.stream(term.operands).anyMatch(operand -> of(operand) != null && operand.rows() == term.rows());
    }

    private List<Object> formOf(Term term) {
        var form = new ArrayList<Object>(List.of(
                term.definition instanceof Definition.Reduced reduced ? reduced.kind() : term.definition, term.type));
        for (int k = 0; k < term.operands.length; k++) {
            Term operand = term.operands[k];
            boolean isProduct = term.definition instanceof Definition.Multiplied;
            if (isSameForAllRows(operand) || (isProduct && k == 1)) {
                form.add(constants.get(operand));
            } else {
                form.add(isProduct || of(operand) == null ? new Other(operand.type, operand.columns()) : of(operand));
            }
        }
        return form;
    }

    /** A small constant may have been folded in each graph anew, so its elements count. A large one is known by its array. */
    private List<Object> valueOf(Term term) {
        Object value = term.definition;
        if (term.definition instanceof Definition.Known known) {
            HostTensor tensor = known.tensor();
            value = known.lasting() || tensor.length() > Term.MAX_FOLDED || tensor.type() == DataType.STRING
                    ? tensor.array()
                    : IntStream.range(0, tensor.length()).mapToObj(tensor::bits).toList();
        }
        return List.of(
                value,
                term.type,
                Arrays.toString(term.shape),
                Arrays.stream(term.operands).map(constants::get).toList());
    }
}
