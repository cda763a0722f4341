package dev.halfulp.internal.cpu.loop;

import dev.halfulp.internal.prefilter.CodedQuery;
import dev.halfulp.internal.spi.Codes;
import java.util.function.IntFunction;

/**
 * The micro-kernels of the prefilter. Each finds the upper bounds of a group of queries on panels of {@link Codes}, and marks those
 * that are below their query's floor. A run takes a number of panels, and the words of a row's bytes.
 *
 * @param mostQueries in a group
 * @param levels the largest magnitude that a query's bytes may have
 * @param loops makes the loop for a number of queries
 */
public record BoundLoops(int mostQueries, int levels, IntFunction<Loop> loops) {
    public static final int PANELS = 0;

    /** For each query of the group its {@link #HEADER}; then the first word of each query's bytes, the second, and so on. */
    public static final int QUERIES = 1;

    /** A finite float for each query. */
    public static final int FLOORS = 2;

    /** An integer for each row, with a bit set for each query that it cannot be a hit of. The last query has the lowest. */
    public static final int MARKS = 3;

    public static final int ARRAYS = 4;

    /** The words of a query's upper weights, and of what its sums start from, which cancels the bias of the rows. */
    public static final int HEADER = CodedQuery.WEIGHTS + 1;

    /** The scalars: how many bytes past the first panel to start prefetching, and how far to go on for each cache line read. */
    public static final int AHEAD = 0;

    public static final int PACE = 1;
    public static final int SCALARS = 2;
}
