package dev.halfulp;

import dev.halfulp.internal.engine.Evaluation;
import dev.halfulp.internal.engine.Reshaped;
import dev.halfulp.internal.engine.Shape;
import dev.halfulp.internal.engine.Transposed;
import dev.halfulp.internal.engine.Value;
import dev.halfulp.internal.engine.View;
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

    Matrix(Buffer buffer, long rows, long columns) {
        super(new Reshaped(buffer.storage, rows, columns));
        this.buffer = buffer;
    }

    private Matrix(Buffer buffer, Transposed view) {
        super(view);
        this.buffer = buffer;
    }

    /** {@return a view of the same buffer with rows and columns exchanged} Nothing is copied. */
    public Matrix transpose() {
        return node instanceof Transposed
                ? new Matrix(buffer, columns(), rows())
                : new Matrix(buffer, new Transposed(node, node.shape));
    }

    /** {@return the number of rows} */
    public long rows() {
        return node.shape.rows();
    }

    /** {@return the number of columns} */
    public long columns() {
        return node.shape.columns();
    }

    /** {@return the buffer that this is a view of} It holds the rows one after the other, or the columns of a transpose. */
    public Buffer buffer() {
        return buffer;
    }

    /** Computes an expression of this shape into the matrix, as {@link Buffer#assign} does. */
    public void assign(Expr value) {
        Shape shape = Shape.join(node.shape, value.node.shape);
        Value stored =
                node instanceof Transposed && value.node.shape != null ? new Transposed(value.node, shape) : value.node;
        Evaluation.assign(
                List.of(buffer.storage),
                List.of(stored),
                node instanceof Transposed && stored.shape != null ? stored.shape : shape);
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
        return new Computed(View.gatherColumns(node, indices.list));
    }

    @Override
    public String toString() {
        return node.type + "[" + node.shape + "] on " + buffer.device().name();
    }
}
