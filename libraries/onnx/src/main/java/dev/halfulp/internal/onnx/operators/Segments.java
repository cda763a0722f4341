package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;

import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Runs of the rows of a tensor, of any lengths. They are reduced together, padded to one width, which changes no bit of a sum.
 *
 * @param starts the i64 position of each run's first row
 * @param bounds the terms that the runs were cut by
 */
record Segments(Term rows, Term starts, Term lengths, List<Term> bounds) {
    /** Where padding would multiply the work by more than this, runs of like lengths are reduced apart. */
    private static final int MOST_WASTE = 4;

    /** The same runs of a tensor that has as many rows. */
    Segments of(Term otherRows) {
        return new Segments(otherRows, starts, lengths, bounds);
    }

    boolean isCutLike(Segments other) {
        return bounds.equals(other.bounds) && rows.rank() == other.rows.rank() && rows.shape[0] == other.rows.shape[0];
    }

    /** What ReduceSum, ReduceMean or ReduceMax makes of each run. The mean of no rows is 0, as in PyTorch's embedding bags. */
    Term reduce(String operator, Scope scope) {
        long width = width(scope);
        if (width * lengths.length <= MOST_WASTE * (rows.shape[0] + lengths.length)) {
            return reduce(operator, starts, lengths, width);
        }
        long[] known = scope.now(lengths).longs();
        Map<Long, List<Integer>> groups = IntStream.range(0, known.length)
                .boxed()
                .collect(Collectors.groupingBy(
                        run -> Long.highestOneBit(2 * Math.max(known[run], 1) - 1), TreeMap::new, Collectors.toList()));
        var parts = new ArrayList<Term>();
        var places = new int[known.length];
        int filled = 0;
        for (Map.Entry<Long, List<Integer>> group : groups.entrySet()) {
            int[] runs = group.getValue().stream().mapToInt(Integer::intValue).toArray();
            for (int run : runs) {
                places[run] = filled++;
            }
            Term chosen = Term.known(HostTensor.vector(DataType.INT32, runs));
            parts.add(reduce(operator, Moves.take(starts, 0, chosen), Moves.take(lengths, 0, chosen), group.getKey()));
        }
        return Moves.take(Moves.concat(parts, 0), 0, Term.known(HostTensor.vector(DataType.INT32, places)));
    }

    /** The longest run, rounded up to one of few widths so that batches share their plans. */
    private long width(Scope scope) {
        long[] widths = LongStream.iterate(
                        1,
                        width -> width <= 2 * rows.shape[0] + 1,
                        width -> width + Math.max(Long.highestOneBit(width) / 4, 1))
                .toArray();
        Term all = Term.known(HostTensor.vector(DataType.INT64, widths));
        Term fitting =
                Arithmetic.where(Arithmetic.less(all, Reductions.max(lengths, 0)), like(all, Integer.MAX_VALUE), all);
        return scope.now(Reductions.min(fitting, 0)).longs()[0];
    }

    private Term reduce(String operator, Term firsts, Term sizes, long width) {
        Term source = rows.shape[0] == 0 ? Moves.pad(rows, 0, 0, 1) : rows;
        Term steps = Moves.range((int) width);
        Term positions = Arithmetic.add(Moves.reshape(cast(firsts, steps.type), firsts.length, 1), steps);
        Term taken = Moves.take(source, 0, Arithmetic.min(positions, like(positions, (double) (source.shape[0] - 1))));
        var ofRuns = new long[taken.rank()];
        Arrays.fill(ofRuns, 1);
        ofRuns[0] = sizes.length;
        Term counts = Moves.reshape(cast(sizes, steps.type), ofRuns);
        Term isWithin = Arithmetic.less(Moves.positions(taken.shape, 1), counts);
        Term result;
        if (operator.equals("ReduceMax")) {
            result = Reductions.max(
                    Arithmetic.where(
                            isWithin, taken, like(taken, taken.type == DataType.BOOL ? 0 : Double.NEGATIVE_INFINITY)),
                    1);
        } else {
            Term sums = Reductions.wideSum(Arithmetic.where(isWithin, taken, like(taken, 0)), 1);
            result = operator.equals("ReduceSum")
                    ? sums
                    : Arithmetic.div(sums, cast(Arithmetic.max(counts, like(counts, 1)), sums.type));
        }
        return Moves.at(cast(result, rows.type), 1, 0);
    }
}
