package dev.halfulp;

import dev.halfulp.internal.tensor.graph.Activations;
import dev.halfulp.internal.tensor.graph.AlongAxis;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Term;

/** The reductions and the softmax of each row or each column of an {@link Expr}. A line is a row or a column. */
final class AxisReductions {
    private AxisReductions() {}

    /** The vector of what a reduction gives for each line. */
    static Expr reduce(Expr value, Axis axis, AlongAxis reduction) {
        long lines = Extent.of(value).lines(axis);
        Term totals = reduction.apply(value.term, axis.along);
        return new Computed(Moves.reshape(totals, lines), Extent.vector(value.extent.executor(), lines));
    }

    /** The dot products of the lines, rounded to a type. */
    static Expr dot(Expr a, Expr b, Axis axis, DataType type) {
        Expr product = a.mul(b);
        return reduce(
                product,
                axis,
                (_, along) -> Arithmetic.cast(Reductions.dot(a.in(product.type), b.in(product.type), along), type));
    }

    /** Gives the expression back, after checking that its lines are not empty. The error names the reduction. */
    static Expr filled(Expr value, Axis axis, String reduction) {
        Extent.of(value).lines(axis);
        FullReductions.requireTerms(value.term.shape[axis.along], reduction);
        return value;
    }

    static long[] positionsOfExtremes(Expr value, Axis axis, boolean largest) {
        Term positions =
                Reductions.positionOfExtreme(filled(value, axis, largest ? "max" : "min").term, axis.along, largest);
        return (long[]) value.extent
                .executor()
                .compute(Arithmetic.cast(positions, DataType.INT64))
                .array();
    }

    static Expr softmax(Expr matrix, Axis axis) {
        return new Computed(Activations.softmax(filled(matrix, axis, "max").term, axis.along), matrix.extent);
    }

    /** A vector is taken as a matrix of one row. */
    static Expr softmax(Expr vector) {
        Extent extent = Extent.of(vector);
        if (!extent.isVector()) {
            throw new IllegalArgumentException("the softmax of a matrix needs an axis");
        }
        FullReductions.requireTerms(
                Extent.matrix(extent.executor(), 1, extent.length()).length(), "max");
        return new Computed(Activations.softmax(vector.term, 0), extent);
    }

    static Expr broadcast(Expr vector, Axis axis) {
        Extent extent = vector.extent;
        if (!extent.isVector()) {
            throw new IllegalArgumentException("only a vector can be broadcast, not " + extent);
        }
        long length = extent.length();
        return axis == Axis.PER_ROW
                ? new Computed(
                        Moves.reshape(vector.term, length, 1), Extent.matrix(extent.executor(), length, Extent.OPEN))
                : new Computed(
                        Moves.reshape(vector.term, 1, length), Extent.matrix(extent.executor(), Extent.OPEN, length));
    }
}
