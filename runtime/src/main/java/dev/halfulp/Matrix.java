package dev.halfulp;

import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.plan.Executor;
import java.util.List;

/**
 * A buffer seen as rows of equal length, one after the other. An expression of matrices has their shape, and can be
 * reduced along an {@link Axis}.
 *
 * {@snippet :
 * Matrix table = x.asMatrix(rows, columns);
 * Expr mean = table.mean(Axis.PER_COLUMN).broadcast(Axis.PER_COLUMN);
 * Expr deviation = table.variance(Axis.PER_COLUMN).sqrt().broadcast(Axis.PER_COLUMN);
 * table.assign(table.sub(mean).div(deviation));
 * }
 */
public final class Matrix extends Expr {
    private final Buffer buffer;

    Matrix(Buffer buffer, Term term, Extent extent) {
        super(term.type, term, extent);
        this.buffer = buffer;
    }

    /** {@return a view of the same buffer with rows and columns exchanged} Nothing is copied. */
    public Matrix transpose() {
        return new Matrix(buffer, Moves.transpose(term, 1, 0), Extent.matrix(extent.executor(), columns(), rows()));
    }

    /** {@return the number of rows} */
    public long rows() {
        return extent.rows();
    }

    /** {@return the number of columns} */
    public long columns() {
        return extent.columns();
    }

    /** {@return the buffer that this is a view of} It holds the rows one after the other, or the columns of a transpose. */
    public Buffer buffer() {
        return buffer;
    }

    /** Computes an expression of this shape into the matrix, as {@link Buffer#assign} does. */
    public void assign(Expr value) {
        long[] shape = Extent.join(extent, value.extent).shape();
        Term stored = buffer.stored(value);
        if (!term.isWhole() && stored.rank() > 0) {
            stored = Moves.transpose(Moves.expand(stored, shape), 1, 0);
            shape = stored.shape;
        }
        extent.executor().assign(List.of(buffer.storage), List.of(stored), shape);
    }

    /** {@return this matrix times a vector: the dot product of each row with it} */
    public Expr times(Expr vector) {
        return dot(vector.broadcast(Axis.PER_COLUMN), Axis.PER_ROW);
    }

    /** {@return the transpose of this matrix times a vector: the dot product of each column with it} */
    public Expr transposeTimes(Expr vector) {
        return dot(vector.broadcast(Axis.PER_ROW), Axis.PER_COLUMN);
    }

    /**
     * {@return the matrix of the columns at some indices}
     *
     * @throws IndexOutOfBoundsException if one is not a column
     */
    public Expr gatherColumns(Indices indices) {
        indices.requireWithin(extent, columns());
        return new Computed(
                Moves.take(term, 1, Executor.termOf(indices.list)),
                Extent.matrix(extent.executor(), rows(), indices.length()));
    }

    @Override
    public String toString() {
        return type + "[" + extent + "] on " + buffer.device().name();
    }
}
