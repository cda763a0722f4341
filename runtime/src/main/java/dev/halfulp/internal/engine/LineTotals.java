package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Kernel.Span;
import dev.halfulp.internal.ir.Type;
import java.util.List;

/** What a kernel leaves for each row or column: an f64 sum, or the key of an extreme. */
public final class LineTotals extends Value {
    final Goal goal;
    final Span axis;
    final Shape matrix;
    final List<Value> terms;

    /** Takes terms of one type, and the shape that they share. */
    public LineTotals(Goal goal, Span axis, Shape matrix, List<Value> terms) {
        super(
                goal == Goal.SUM ? Type.F64 : terms.getFirst().type.bitsType(),
                Shape.vector(matrix.engine(), matrix.lines(axis)));
        this.goal = goal;
        this.axis = axis;
        this.matrix = matrix;
        this.terms = terms;
        goal.requireTerms(matrix.lineLength(axis));
    }

    /** The largest term of each line, or for {@link Goal#MIN} the largest of the negated terms. */
    public static Value extreme(Goal goal, Span axis, Shape matrix, Value term) {
        return new Operation(
                Operator.OF_KEY, term.type.arithmetic(), new LineTotals(goal, axis, matrix, List.of(term)));
    }
}
