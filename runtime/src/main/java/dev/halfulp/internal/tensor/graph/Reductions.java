package dev.halfulp.internal.tensor.graph;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.mul;
import static dev.halfulp.internal.tensor.graph.Arithmetic.sub;

import dev.halfulp.internal.ir.Kernel;
import java.util.List;

/** Functions of the lines along an axis, which they leave with a size of 1. */
public final class Reductions {
    /** So few bits of each of 2^30 integers add up exactly in f64. */
    private static final int LIMB = 22;

    private Reductions() {}

    /** A root for the sum of all elements of a term, or of the products of two, or for the largest of some integers or its position. */
    public static Term ofAll(Kernel.Kind kind, Term... terms) {
        DataType type = kind == Kernel.Kind.SUM ? DataType.F64 : DataType.INT64;
        return new Term(type, Term.NO_AXES, new Definition.Reduced(kind, Definition.Reduced.ALL), terms);
    }

    /** A root that stores values at some positions of its target, or adds them to what is there. */
    public static Term scatter(Kernel.Kind kind, Term values, Term positions) {
        return new Term(values.type, positions.shape, new Definition.Scattered(kind), values, positions);
    }

    /** The primitive that the others here are made of. */
    public static Term reduced(Kernel.Kind kind, int axis, Term... terms) {
        DataType type = kind == Kernel.Kind.SUM ? DataType.F64 : terms[0].type;
        return new Term(type, Shapes.with(Shapes.broadcast(terms), axis, 1), new Definition.Reduced(kind, axis), terms);
    }

    /** The integers that order floats as max does, or in the reverse of the order of min. NaN has the largest in both. */
    public static Term keys(Term x, boolean rising) {
        return Arithmetic.apply(
                rising ? Operator.KEY : Operator.FALLING_KEY,
                x.type == DataType.F64 ? DataType.INT64 : DataType.INT32,
                x);
    }

    /** Rounded once to the type of its terms. */
    public static Term sum(Term x, int axis) {
        return cast(wideSum(x, axis), x.type);
    }

    /** In f64, or for integers in 64 bits. */
    public static Term wideSum(Term x, int axis) {
        return x.type.isFloat() ? sumOf(axis, x) : sumOfIntegers(x, axis);
    }

    /** The f64 sum of products, each taken in by an fma. */
    public static Term dot(Term a, Term b, int axis) {
        a.requireTypeOf(b);
        return sumOf(axis, a, b);
    }

    /** Adding zero makes any zero positive, and any NaN canonical. */
    private static Term sumOf(int axis, Term... terms) {
        long[] shape = Shapes.broadcast(terms);
        Term zero = Term.scalar(DataType.F64, 0);
        return shape[axis] == 0
                ? Moves.expand(zero, Shapes.with(shape, axis, 1))
                : add(reduced(Kernel.Kind.SUM, axis, terms), zero);
    }

    /** Kernels add only floats, so the integers are cut into limbs whose sums are exact in f64. */
    private static Term sumOfIntegers(Term x, int axis) {
        if (x.type.storage().bytes() < Long.BYTES && x.shape[axis] <= 1 << LIMB) {
            return cast(sumOf(axis, cast(x, DataType.F64)), DataType.INT64);
        }
        Term wide = cast(x, DataType.INT64);
        Term total = like(wide, 0);
        for (int shift = 0; shift < Long.SIZE; shift += LIMB) {
            Term limb = Arithmetic.apply(
                    Operator.AND,
                    Arithmetic.apply(Operator.SHIFT_RIGHT, wide, like(wide, shift)),
                    like(wide, (1 << LIMB) - 1));
            Term sum = cast(sumOf(axis, cast(cast(limb, DataType.INT32), DataType.F64)), DataType.INT64);
            total = add(total, mul(sum, like(wide, Math.scalb(1.0, shift))));
        }
        return total;
    }

    /** The wide sum over the count, rounded once to the type of its terms. */
    public static Term mean(Term x, int axis) {
        Term sum = wideSum(x, axis);
        return cast(Arithmetic.div(sum, like(sum, (double) x.shape[axis])), x.type);
    }

    /** In rounds, the first half of a line is multiplied by the second. An odd element at the end waits. */
    public static Term product(Term factors, int axis) {
        if (factors.shape[axis] == 0) {
            return filled(factors, axis, 1);
        }
        Term rest = cast(factors, factors.type.arithmetic());
        while (rest.shape[axis] > 1) {
            long half = rest.shape[axis] / 2;
            Term paired = mul(Moves.slice(rest, axis, 0, half, 1), Moves.slice(rest, axis, half, half, 1));
            rest = Moves.concat(List.of(paired, Moves.slice(rest, axis, 2 * half, rest.shape[axis] % 2, 1)), axis);
        }
        return cast(rest, factors.type);
    }

    /** Of no elements, it is the least value of the type. */
    public static Term max(Term x, int axis) {
        return extreme(x, axis, true);
    }

    /** Of no elements, it is the largest value of the type. */
    public static Term min(Term x, int axis) {
        return extreme(x, axis, false);
    }

    private static Term extreme(Term x, int axis, boolean largest) {
        if (x.type == DataType.UINT64) {
            return Unsigned.ofOrdered(extreme(Unsigned.ordered(x), axis, largest));
        } else if (x.shape[axis] == 0) {
            return filled(
                    x,
                    axis,
                    !largest ? Double.POSITIVE_INFINITY : x.type == DataType.BOOL ? 0 : Double.NEGATIVE_INFINITY);
        } else if (x.type.isFloat()) {
            return ofKey(reduced(Kernel.Kind.MAX, axis, keys(x, largest)), x.type, largest);
        }
        Term integers = cast(x, x.type.storage().bytes() < Long.BYTES ? DataType.INT32 : DataType.INT64);
        Term value = reduced(Kernel.Kind.MAX, axis, largest ? integers : complement(integers));
        return cast(largest ? value : complement(value), x.type);
    }

    /** The largest or least of all floats, with no axes. Those of the rows come first, so that the work can be shared and tiled. */
    public static Term extremeOfAll(Term x, boolean largest) {
        if (x.rank() < 2 || x.length == 0) {
            return Moves.reshape(extreme(Moves.reshape(x, x.length), 0, largest));
        }
        Term ofRows = reduced(Kernel.Kind.MAX, x.rank() - 1, keys(x, largest));
        return Moves.reshape(ofKey(reduced(Kernel.Kind.MAX, 0, Moves.reshape(ofRows, ofRows.length)), x.type, largest));
    }

    private static Term ofKey(Term key, DataType type, boolean rising) {
        Term value = Arithmetic.apply(Operator.OF_KEY, type.arithmetic(), key);
        return cast(rising ? value : Arithmetic.neg(value), type);
    }

    /** It reverses the order of integers, and cannot overflow. */
    private static Term complement(Term x) {
        return sub(like(x, -1), x);
    }

    private static Term filled(Term x, int axis, double value) {
        return Moves.expand(like(x, value), Shapes.with(x.shape, axis, 1));
    }

    /** The i32 position of each line's first NaN, or else of its first largest or smallest float, where -0 is less than +0. */
    public static Term positionOfExtreme(Term x, int axis, boolean largest) {
        Term keys = keys(x, largest);
        return position(Arithmetic.equal(keys, reduced(Kernel.Kind.MAX, axis, keys)), axis, false);
    }

    /** The first or last i32 position in each line at which a condition holds. It holds at one at least. */
    public static Term position(Term holds, int axis, boolean last) {
        Term positions = Moves.positions(holds.shape, axis);
        Term candidates = Arithmetic.where(holds, positions, like(positions, last ? 0 : Integer.MAX_VALUE));
        return extreme(candidates, axis, last);
    }

    /** The sums so far along an axis, by Hillis and Steele's scan: each element takes in the one 1, 2, 4 and so on before it. */
    public static Term scan(Term x, int axis) {
        Term sums = x;
        for (long distance = 1; distance < x.shape[axis]; distance *= 2) {
            long rest = x.shape[axis] - distance;
            Term later = add(Moves.slice(sums, axis, 0, rest, 1), Moves.slice(sums, axis, distance, rest, 1));
            sums = Moves.concat(List.of(Moves.slice(sums, axis, 0, distance, 1), later), axis);
        }
        return sums;
    }
}
