package dev.halfulp.internal.engine;

import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel.Span;

/** A vector's elements in another arrangement: broadcast or gathered. */
public final class View extends Value {
    final Value source;
    final Access access;

    /** Null unless it gathers. */
    final IndexList indices;

    /** The length of the source's rows, if it gathers columns. */
    final long stride;

    public View(Value source, Access access, IndexList indices, long stride, Shape shape) {
        super(source.type, shape);
        this.source = source;
        this.access = access;
        this.indices = indices;
        this.stride = stride;
    }

    public static Value broadcast(Value vector, Span axis) {
        Shape shape = vector.shape;
        if (!shape.isVector()) {
            throw new IllegalArgumentException("only a vector can be broadcast, not " + shape);
        }
        return switch (axis) {
            case ROW ->
                new View(vector, Access.PER_ROW, null, 0, Shape.matrix(shape.engine(), shape.length(), Shape.OPEN));
            case COLUMN ->
                new View(vector, Access.PER_COLUMN, null, 0, Shape.matrix(shape.engine(), Shape.OPEN, shape.length()));
            case ALL -> throw new IllegalArgumentException("a broadcast needs an axis");
        };
    }

    public static Value gather(Storage source, IndexList indices) {
        indices.requireWithin(source.engine(), source.length());
        return new View(source, Access.GATHERED, indices, 0, indices.storage.shape);
    }

    /** A matrix whose rows start at some positions of a vector. */
    public static Value gatherRows(Storage source, IndexList starts, long columns) {
        starts.requireWithin(source.engine(), source.length() - columns + 1);
        return new View(
                source,
                Access.GATHERED_ROWS,
                starts,
                0,
                Shape.matrix(source.engine(), starts.storage.length(), columns));
    }

    public static Value gatherColumns(Value matrix, IndexList indices) {
        Shape shape = matrix.shape;
        indices.requireWithin(shape.engine(), shape.columns());
        return new View(
                matrix,
                Access.GATHERED_COLUMNS,
                indices,
                shape.columns(),
                Shape.matrix(shape.engine(), shape.rows(), indices.storage.length()));
    }
}
