package dev.halfulp.internal.onnx.operators;

import static dev.halfulp.internal.tensor.graph.Arithmetic.cast;
import static dev.halfulp.internal.tensor.graph.Arithmetic.like;

import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import dev.halfulp.internal.tensor.graph.Moves;
import dev.halfulp.internal.tensor.graph.Reductions;
import dev.halfulp.internal.tensor.graph.Shapes;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Runs of the rows of a tensor, of any lengths. Runs of like lengths are padded to one width and reduced together, which
 * changes no bit of a sum. They are ranked by their lengths on the host, and each group holds twice as many as the one before, so the work is at most four times that of the rows.
 *
 * @param starts the i64 position of each run's first row
 * @param bounds the terms that the runs were cut by
 */
record Segments(Term rows, Term starts, Term lengths, List<Term> bounds) {
    /** These runs in another tensor that has as many rows. */
    Segments of(Term otherRows) {
        return new Segments(otherRows, starts, lengths, bounds);
    }

    boolean isCutLike(Segments other) {
        return bounds.equals(other.bounds) && rows.rank() == other.rows.rank() && rows.shape[0] == other.rows.shape[0];
    }

    /** What ReduceSum, ReduceMean or ReduceMax makes of each run. The mean of no rows is 0, as in PyTorch's embedding bags. */
    Term reduce(String operator, Scope scope) {
        int runs = lengths.columns();
        long[] widths = scope.now(Term.ofLinesOnHost(DataType.INT64, groups(runs), Segments::widths, lengths))
                .longs();
        boolean isMax = operator.equals("ReduceMax");
        Term neutral = like(rows, isMax && rows.type != DataType.BOOL ? Double.NEGATIVE_INFINITY : 0);
        Term source = Moves.concat(List.of(rows, Moves.expand(neutral, Shapes.with(rows.shape, 0, 1))), 0);
        Term ranked = Term.ofLinesOnHost(DataType.INT32, runs, Segments::longestFirst, lengths);
        boolean isOneGroup = widths[0] == widths[widths.length - 1];
        Term firsts = cast(isOneGroup ? starts : Moves.take(starts, 0, ranked), DataType.INT32);
        Term sizes = cast(isOneGroup ? lengths : Moves.take(lengths, 0, ranked), DataType.INT32);
        var parts = new ArrayList<Term>();
        for (int group = 0, first = 0; group < widths.length; group++) {
            if (group + 1 == widths.length || widths[group + 1] != widths[group]) {
                int count = firstRank(group + 1, runs) - first;
                Term own = Moves.slice(sizes, 0, first, count, 1);
                Term padded = padded(source, Moves.slice(firsts, 0, first, count, 1), own, (int) widths[group]);
                parts.add(Moves.at(
                        cast(
                                isMax ? Reductions.max(padded, 0) : sum(padded, own, operator.equals("ReduceMean")),
                                rows.type),
                        0,
                        0));
                first += count;
            }
        }
        Term all = Moves.concat(parts, 0);
        return isOneGroup
                ? all
                : Moves.take(all, 0, Term.ofLinesOnHost(DataType.INT32, runs, Segments::inverse, ranked));
    }

    /**
     * Pads runs to one width. The result has the place within a run along its first axis, and the runs along its
     * second. The last row of the source is the padding.
     */
    private static Term padded(Term source, Term firsts, Term sizes, int width) {
        Term places = Moves.reshape(Moves.range(width), width, 1);
        Term padding = like(places, (double) (source.shape[0] - 1));
        return Moves.take(
                source, 0, Arithmetic.where(Arithmetic.less(places, sizes), Arithmetic.add(places, firsts), padding));
    }

    private static Term sum(Term padded, Term sizes, boolean averages) {
        Term sums = Reductions.wideSum(padded, 0);
        var ofRuns = new long[padded.rank() - 1];
        Arrays.fill(ofRuns, 1);
        ofRuns[0] = sizes.length;
        return averages
                ? Arithmetic.div(sums, Moves.reshape(cast(Arithmetic.max(sizes, like(sizes, 1)), sums.type), ofRuns))
                : sums;
    }

    private static int groups(int runs) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(runs);
    }

    private static int firstRank(int group, int runs) {
        return runs >> (groups(runs) - group);
    }

    /**
     * The padded width of each group of runs. It is rounded up to a power of two, so that batches share their plans.
     */
    private static HostTensor widths(HostTensor lengths) {
        long[] sorted = lengths.longs();
        Arrays.sort(sorted);
        int runs = sorted.length;
        var widths = new long[groups(runs)];
        for (int group = 0; group < widths.length; group++) {
            long longest = Math.max(sorted[runs - 1 - firstRank(group, runs)], 1);
            widths[group] = sorted[0] == sorted[runs - 1] ? longest : Long.highestOneBit(2 * longest - 1);
        }
        return HostTensor.vector(DataType.INT64, widths);
    }

    private static HostTensor longestFirst(HostTensor lengths) {
        int runs = (int) lengths.shape()[lengths.shape().length - 1];
        long[] keys = lengths.longs();
        Arrays.setAll(keys, k -> (-keys[k] << Integer.SIZE) | (k % runs));
        for (int line = 0; line < keys.length; line += runs) {
            Arrays.sort(keys, line, line + runs);
        }
        return HostTensor.ofLongs(DataType.INT32, lengths.shape(), keys);
    }

    private static HostTensor inverse(HostTensor ranked) {
        int runs = (int) ranked.shape()[ranked.shape().length - 1];
        var order = (int[]) ranked.array();
        var ranks = new int[order.length];
        for (int k = 0; k < order.length; k++) {
            ranks[k - k % runs + order[k]] = k % runs;
        }
        return HostTensor.vector(DataType.INT32, ranks);
    }
}
