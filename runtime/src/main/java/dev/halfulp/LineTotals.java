package dev.halfulp;

import dev.halfulp.internal.ir.Kernel;
import java.util.List;

/** What a kernel leaves for each row or column: an f64 sum, or the bits of the key of an extreme. */
final class LineTotals extends Expr {
    final Goal goal;
    final Axis axis;
    final Extent matrix;
    final List<Expr> terms;

    /** Takes terms of one type, and the extent that they share. */
    LineTotals(Goal goal, Axis axis, Extent matrix, List<Expr> terms) {
        super(
                goal.schedule == Kernel.Kind.SUM || terms.getFirst().dtype == DType.F64 ? DType.F64 : DType.F32,
                Extent.vector(matrix.device(), matrix.lines(axis)));
        this.goal = goal;
        this.axis = axis;
        this.matrix = matrix;
        this.terms = terms;
        goal.requireTerms(matrix.lineLength(axis));
    }
}
