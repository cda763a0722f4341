package dev.halfulp.internal.tensor.graph;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.spi.Layout;
import java.util.Arrays;
import java.util.List;

/** Matrix products and decision trees. */
public final class Products {
    private Products() {}

    /** Products of the matrices in the last two axes, in the arithmetic type. The other axes broadcast. */
    public static Term multiply(Term a, Term b) {
        return multiply(
                a, b, b.definition instanceof Definition.Coded coded ? coded.order() : Contraction.Order.CHAINS);
    }

    /** As {@link #multiply(Term, Term)}, with floats added in chains or in fixed16. */
    public static Term multiply(Term a, Term b, Contraction.Order order) {
        a.requireTypeOf(b);
        requireMatching(a, b);
        if (order == Contraction.Order.FIXED16 && !suitsFixed16(a)) {
            throw new IllegalArgumentException("a fixed16 product takes f32 or f16 values, not " + a.type);
        } else if (!a.type.isFloat()) {
            return ofIntegers(a, b);
        }
        return contract(order, a, b);
    }

    /** Checks that two terms hold matrices that can be multiplied. */
    public static void requireMatching(Term a, Term b) {
        if (a.rank() < 2 || b.rank() < 2 || a.columns() != b.shape[b.rank() - 2]) {
            throw new IllegalArgumentException("cannot multiply " + a + " by " + b);
        }
    }

    public static boolean suitsFixed16(Term factor) {
        return factor.type == DataType.F32 || factor.type == DataType.F16;
    }

    /** Some roots, with fixed16 for each product in chains whose right factor is a constant that suits it. */
    public static List<Term> withConstantsInFixed16(List<Term> roots) {
        return Order.rewrite(roots, (term, operands) -> {
            if (term.definition instanceof Definition.Multiplied product
                    && product.order() == Contraction.Order.CHAINS
                    && !operands[1].varies
                    && suitsFixed16(operands[1])) {
                return new Term(term.type, term.shape, new Definition.Multiplied(Contraction.Order.FIXED16), operands);
            }
            return Arrays.equals(operands, term.operands) ? term : term.with(operands);
        });
    }

    /** No kernel stores the products of the elements: they are computed in those of their sums. */
    private static Term ofIntegers(Term a, Term b) {
        Term columns = Moves.moveAxis(b, b.rank() - 1, b.rank() - 2);
        Term products = Arithmetic.mul(
                Moves.reshape(a, Shapes.splice(a.shape, a.rank() - 1, a.rank() - 1, 1)),
                Moves.reshape(Moves.contiguous(columns), Shapes.splice(columns.shape, b.rank() - 2, b.rank() - 2, 1)));
        Term sums = Reductions.sum(products, products.rank() - 1);
        return Moves.reshape(sums, Arrays.copyOf(sums.shape, sums.rank() - 1));
    }

    /** The sums of a product in some order. */
    public static Term contract(Contraction.Order order, Term a, Term b) {
        long[] batch = Shapes.broadcast(Arrays.copyOf(a.shape, a.rank() - 2), Arrays.copyOf(b.shape, b.rank() - 2));
        long[] shape = Shapes.splice(batch, batch.length, batch.length, a.shape[a.rank() - 2], b.columns());
        DataType type = DataType.of(order.sumType(a.type.storage()));
        if (a.length == 0 || b.length == 0) {
            return Moves.expand(Term.scalar(type, 0), shape);
        }
        return new Term(type, shape, new Definition.Multiplied(order), factor(a, batch), factor(b, batch));
    }

    /** A view is read in place if its strides are those of a {@link Factors.Factor}, and else from a copy. */
    private static Term factor(Term x, long[] batch) {
        int rank = batch.length;
        long[] shape = Shapes.splice(batch, rank, rank, x.shape[x.rank() - 2], x.columns());
        Term own = isReadable(x.layout().expand(shape)) ? x : Arithmetic.copy(x);
        return isReadable(own.layout().expand(shape)) ? own : Arithmetic.copy(Moves.expand(x, shape));
    }

    private static boolean isReadable(Layout layout) {
        int rows = layout.rank() - 2;
        long least = Long.MAX_VALUE;
        for (int axis = 0; axis < layout.rank(); axis++) {
            long stride = layout.shape[axis] == 1 ? 1 : layout.strides[axis];
            if (stride < 0) {
                return false;
            }
            least = axis >= rows ? Math.min(least, stride) : least;
        }
        return least == 1 && !layout.isMasked() && layout.axes(0, rows).merged().rank() <= 2;
    }

    /** The f64 totals of a forest, for rows of f32 or f64 with a column for each of its features. */
    public static Term walk(Forest forest, Term rows) {
        long[] shape = Shapes.with(rows.shape, rows.rank() - 1, forest.outputs);
        return new Term(DataType.F64, shape, new Definition.Walked(forest), Moves.contiguous(rows));
    }
}
