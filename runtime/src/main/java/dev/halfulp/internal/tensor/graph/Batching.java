package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.spi.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Turns the graph for one row into the graph for a batch of rows, as JAX's {@code vmap} does. Each term that depends on a row gains a
 * first axis, along which nothing mixes, so every row has the bits that it would have alone.
 */
public final class Batching {
    private final long rows;

    private Batching(long rows) {
        this.rows = rows;
    }

    /**
     * Gives the outputs for all rows, each with a new first axis.
     *
     * @param isBatched tells the inputs that have a part for each row from those that all rows share
     */
    public static List<Term> of(List<Term> outputs, Predicate<Term> isBatched, long rows) {
        var batching = new Batching(rows);
        return batching.rewrite(
                outputs,
                term -> term.definition instanceof Definition.Input input && isBatched.test(term)
                        ? Term.input(input.slot(), term.type, batching.shapeOf(term))
                        : null);
    }

    /** Gives the outputs for all rows, where some leaves stand for one row of other terms. */
    public static List<Term> over(List<Term> outputs, Map<Term, Term> leaves, long rows) {
        return new Batching(rows).rewrite(outputs, leaves::get);
    }

    /** Takes what gives all rows of a leaf, or null if they share it. */
    private List<Term> rewrite(List<Term> outputs, UnaryOperator<Term> ofLeaf) {
        List<Term> batched = Order.rewrite(
                outputs,
                (term, operands) -> operands.length == 0
                        ? Objects.requireNonNullElse(ofLeaf.apply(term), term)
                        : Arrays.equals(operands, term.operands) ? term : rebuild(term, operands));
        var results = new ArrayList<Term>();
        for (int k = 0; k < outputs.size(); k++) {
            results.add(Moves.expand(batched.get(k), shapeOf(outputs.get(k))));
        }
        return results;
    }

    private long[] shapeOf(Term term) {
        return Shapes.splice(term.shape, 0, 0, rows);
    }

    private Term rebuild(Term term, Term[] operands) {
        Term[] aligned = aligned(term, operands);
        return switch (term.definition) {
            case Definition.Elementwise _ when term.type == DataType.STRING -> Arithmetic.copy(aligned[0]);
            case Definition.Elementwise operation -> Arithmetic.apply(operation, term.type, aligned);
            case Definition.OnHost onHost -> new Term(term.type, shapeOf(term), onHost, withRows(term, operands));
            case Definition.Reduced reduced -> Reductions.reduced(reduced.kind(), reduced.axis() + 1, aligned);
            case Definition.Multiplied product -> Products.contract(product.order(), aligned[0], aligned[1]);
            case Definition.Walked walked -> Products.walk(walked.forest(), operands[0]);
            case Definition.View view ->
                Moves.strided(operands[0], view.layout().insert(0, rows, term.operands[0].length));
            case Definition.Gathered gathered -> {
                Term source = Moves.contiguous(operands[0]);
                long stride = source.rank() > term.operands[0].rank() ? term.operands[0].length : 0;
                Layout layout = gathered.layout().insert(0, rows, stride);
                yield Moves.gathered(
                        source.source(),
                        layout.at(layout.offset + source.layout().offset),
                        aligned[1],
                        gathered.reach());
            }
            case Definition.Joined joined -> Moves.concat(List.of(withRows(term, operands)), joined.axis() + 1);
            default -> throw new IllegalStateException(term.definition + " has no rows");
        };
    }

    /** Repeats the operands that all rows share. */
    private Term[] withRows(Term term, Term[] operands) {
        var expanded = new Term[operands.length];
        for (int k = 0; k < operands.length; k++) {
            expanded[k] = Moves.expand(operands[k], shapeOf(term.operands[k]));
        }
        return expanded;
    }

    /** Gives each operand that has rows as many axes after the first as the term has, so that the others broadcast as they did. */
    private Term[] aligned(Term term, Term[] operands) {
        Term[] aligned = operands.clone();
        for (int k = 0; k < operands.length; k++) {
            int missing = term.rank() - term.operands[k].rank();
            if (missing > 0 && operands[k].rank() > term.operands[k].rank()) {
                var ones = new long[missing];
                Arrays.fill(ones, 1);
                aligned[k] = Moves.reshape(operands[k], Shapes.splice(operands[k].shape, 1, 1, ones));
            }
        }
        return aligned;
    }
}
