package dev.halfulp.internal.spi;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Queries to score against stored rows, of which each query keeps the best.
 *
 * <p>A score is the contract's sum of products, or of squared differences, times the row's scale if there are scales, and
 * rounded to f32. Distances are negated, so that larger is always better.
 *
 * @param storage f16 or f32, with no infinity or NaN
 * @param stride the elements of a row and of a query: a multiple of 64, padded with zeros
 * @param scales an f64 for each row, or null
 * @param codes null, unless the device {@link Backend#prefilters} and they would be of use. They change no result
 * @param chosen the rows to take, in rising order, or null for the first {@code count}
 * @param firstId the id of row 0
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Scan(
        Type storage,
        int stride,
        boolean distances,
        Memory rows,
        Memory scales,
        Codes codes,
        int[] chosen,
        int count,
        long firstId,
        float[] queries,
        List<Selection> best) {
    /**
     * The two factors whose product is a term of a score: the row's element and the query's, or for a distance their
     * difference twice.
     */
    public static List<Node> factors(boolean distances, Node element, Node ofQuery) {
        return distances ? Collections.nCopies(2, element.sub(ofQuery)) : List.of(element, ofQuery);
    }

    public int queryCount() {
        return best.size();
    }

    /** The row at a position among those to take. */
    public int row(int position) {
        return chosen == null ? position : chosen[position];
    }

    /** The first position, among the rows to take, whose row is at least {@code row}. */
    public int positionOf(int row) {
        if (chosen == null) {
            return row;
        }
        int found = Arrays.binarySearch(chosen, 0, count, row);
        return found < 0 ? -found - 1 : found;
    }

    /**
     * Copies of scans that share their queries, with only the queries in {@code some} and without the prefilter's
     * codes.
     */
    public static List<Scan> inFull(List<Scan> scans, int[] some) {
        Scan any = scans.getFirst();
        var queries = new float[some.length * any.stride];
        for (int k = 0; k < some.length; k++) {
            System.arraycopy(any.queries, some[k] * any.stride, queries, k * any.stride, any.stride);
        }
        List<Selection> best = Arrays.stream(some).mapToObj(any.best::get).toList();
        return scans.stream()
                .map(scan -> new Scan(
                        scan.storage,
                        scan.stride,
                        scan.distances,
                        scan.rows,
                        scan.scales,
                        null,
                        scan.chosen,
                        scan.count,
                        scan.firstId,
                        queries,
                        best))
                .toList();
    }

    public int blocks() {
        return Math.ceilDiv(stride, Summation.BLOCK);
    }

    /** The score for a row's sum. The scales must be in host memory. */
    public float score(double sum, int row) {
        return (float) (sum * factor(row));
    }

    /** What a row's sum is multiplied by to make its score. The scales must be in host memory. */
    public double factor(int row) {
        double scale = scales == null ? 1 : ((HostMemory) scales).segment().getAtIndex(JAVA_DOUBLE, row);
        return distances ? -scale : scale;
    }
}
