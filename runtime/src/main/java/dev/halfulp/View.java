package dev.halfulp;

import dev.halfulp.internal.ir.Access;

/** A vector's elements in another arrangement: broadcast or gathered. */
final class View extends Expr {
    final Expr source;
    final Access access;

    /** Null unless it gathers. */
    final Indices indices;

    /** The length of the source's rows, if it gathers columns. */
    final long stride;

    View(Expr source, Access access, Indices indices, long stride, Extent extent) {
        super(source.dtype, extent);
        this.source = source;
        this.access = access;
        this.indices = indices;
        this.stride = stride;
    }

    static Expr broadcast(Expr vector, Axis axis) {
        Extent extent = vector.extent;
        if (extent == null) {
            return vector;
        } else if (!extent.isVector()) {
            throw new IllegalArgumentException("only a vector can be broadcast, not " + extent);
        }
        return switch (axis) {
            case PER_ROW ->
                new View(vector, Access.PER_ROW, null, 0, Extent.matrix(extent.device(), extent.length(), Extent.OPEN));
            case PER_COLUMN ->
                new View(
                        vector,
                        Access.PER_COLUMN,
                        null,
                        0,
                        Extent.matrix(extent.device(), Extent.OPEN, extent.length()));
        };
    }
}
