package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.add;
import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.equal;
import static dev.halfulp.internal.tensor.graph.Arithmetic.less;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;
import static dev.halfulp.internal.tensor.graph.Arithmetic.where;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * TopK by a bitonic network. A line is cut into blocks of 2^n elements, at least k. Those are sorted, and then merged in pairs of
 * which the better half is kept. Each step compares all pairs at once, so the steps do not depend on the values.
 */
final class TopK {
    private final boolean largest;

    /** The keys and their positions both have the axes line, place in a block, and block. */
    private Term keys;

    private Term positions;

    private TopK(Term lines, long blockLength, boolean largest) {
        this.largest = largest;
        long size = lines.columns();
        long padded = powerOfTwoFrom(size);
        // Adding zero makes the two zeros equal.
        Term own = lines.type.isFloat() ? Reductions.keys(add(lines, like(lines, 0)), true) : lines;
        Term worst = like(own, largest ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        long[] shape = {lines.shape[0], blockLength, padded / blockLength};
        keys = Moves.reshape(IndexingOperators.surround(own, new long[2], new long[] {0, padded - size}, worst), shape);
        positions = Moves.expand(Moves.reshape(Moves.range((int) padded), shape[1], shape[2]), shape);
    }

    static void addTo(Operators table) {
        table.add("TopK", 1, 2, 2, node -> {
            long given = node.integer("axis", -1);
            boolean largest = node.flag("largest", true);
            Optional<HostTensor> attribute = node.find("k");
            node.ignore("sorted");
            return in -> {
                Term x = in.get(0);
                int axis = Shapes.axis(given, x.rank());
                long[] k = in.integers(attribute, 1).orElse(new long[0]);
                if (k.length != 1 || k[0] < 0 || k[0] > x.shape[axis]) {
                    throw new IllegalArgumentException(
                            "axis " + axis + " of " + x + " cannot give k = " + Arrays.toString(k));
                }
                Term positions = positions(x, axis, k[0], largest);
                return List.of(Moves.takeAlong(x, axis, positions), cast(positions, DataType.INT64));
            };
        });
    }

    private static Term positions(Term x, int axis, long k, boolean largest) {
        if (k == 0 || x.length == 0) {
            return Moves.expand(Term.scalar(DataType.INT32, 0), Shapes.with(x.shape, axis, k));
        }
        int last = x.rank() - 1;
        Term lines = Moves.moveAxis(x, axis, last);
        Term best = new TopK(Moves.reshape(lines, lines.rows(), lines.columns()), powerOfTwoFrom(k), largest).select();
        return Moves.moveAxis(
                Moves.reshape(Moves.slice(best, 1, 0, k, 1), Shapes.with(lines.shape, last, k)), last, axis);
    }

    private static long powerOfTwoFrom(long n) {
        return Long.highestOneBit(2 * n - 1);
    }

    private Term select() {
        long length = keys.shape[1];
        for (long run = 2; run <= length; run *= 2) {
            exchange(run / 2, true);
            finishMerge(run / 2);
        }
        while (keys.shape[2] > 1) {
            long half = keys.shape[2] / 2;
            UnaryOperator<Term> first = x -> Moves.slice(x, 2, 0, half, 1);
            UnaryOperator<Term> second = x -> reversed(Moves.slice(x, 2, half, half, 1), 1);
            choose(first, second, Term.scalar(DataType.BOOL, 1), Shapes.with(keys.shape, 2, half));
            finishMerge(length);
        }
        return positions;
    }

    /** Sorts bitonic runs of some length. */
    private void finishMerge(long run) {
        for (long distance = run / 2; distance > 0; distance /= 2) {
            exchange(distance, false);
        }
    }

    /** In each run of twice a length, puts the better of each pair in the first half. A pair lies that far apart, or is mirrored. */
    private void exchange(long half, boolean mirrors) {
        long[] shape = keys.shape;
        long[] halves = {shape[0], shape[1] / half / 2, 2, half, shape[2]};
        UnaryOperator<Term> own = x -> Moves.reshape(x, halves);
        UnaryOperator<Term> swapped = x -> reversed(own.apply(x), 2);
        Term isFirst = equal(Moves.positions(halves, 2), Term.scalar(DataType.INT32, 0));
        choose(own, mirrors ? x -> reversed(swapped.apply(x), 3) : swapped, isFirst, shape);
    }

    private static Term reversed(Term x, int axis) {
        return Moves.slice(x, axis, x.shape[axis] - 1, x.shape[axis], -1);
    }

    /** Keeps the better or the worse of two views of the entries. Of equal keys, the one at the lower position is better. */
    private void choose(UnaryOperator<Term> one, UnaryOperator<Term> other, Term wantsBetter, long[] shape) {
        Term a = one.apply(keys);
        Term b = other.apply(keys);
        Term isEarlier = less(one.apply(positions), other.apply(positions));
        Term keepsOne = equal(where(equal(a, b), isEarlier, largest ? less(b, a) : less(a, b)), wantsBetter);
        keys = Moves.reshape(where(keepsOne, a, b), shape);
        positions = Moves.reshape(where(keepsOne, one.apply(positions), other.apply(positions)), shape);
    }
}
