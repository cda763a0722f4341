package dev.halfulp.internal.cpu.search;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.halfulp.internal.cpu.loop.BoundLoops;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.spi.Codes;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * One thread's part of a scan of coded rows. For a block of rows at a time, it finds the pairs of a row and a query whose upper
 * bound reaches the query's k-th best score so far, and scores only those. Where they are too many, it leaves the block to the
 * plain scan, and ever more of the following ones untried.
 */
public final class Prefilter {
    /** About the bytes of a block. It stays in the second-level cache for every group of queries, beside the next one. */
    private static final int BLOCK_BYTES = 192 << 10;

    private static final int MOST_PANELS = 32;
    private static final int MOST_UNTRIED = 64;
    private static final int CACHE_LINE = 64;

    private final Scan scan;
    private final QueryGroups queries;
    private final SharedLoops loops;
    private final Scratch scratch;
    private final Scorer fallback;

    /** Where the fallback puts its hits. Those found here go straight to the scan's selections, which raises all threads' floors. */
    private final List<Selection> own;

    private final int blockRows;
    private final long panelBytes;
    private final Invocation[] kernels;
    private final Invocation fold;

    /** Native memory for the marks, the sums of a pair's blocks, and the floors, in that order. */
    private final MemorySegment memory;

    private final long sumsAt;
    private final long floorsAt;
    private final int[] marks;
    private final double[] sums;
    private final float[] floors;

    /** The surviving pairs of a block, of which there is room for as many as are worth scoring. */
    private final int[] pairRows;

    private final int[] pairQueries;
    private int pairs;

    /** The blocks that the next failure leaves to the fallback. */
    private int penalty = 1;

    /** The position up to which rows are left to it. */
    private long resume;

    Prefilter(
            Scan scan, QueryGroups queries, SharedLoops loops, List<Selection> own, Scorer fallback, Scratch scratch) {
        this.scan = scan;
        this.queries = queries;
        this.loops = loops;
        this.own = own;
        this.fallback = fallback;
        this.scratch = scratch;
        blockRows = blockRows(scan);
        panelBytes = (long) Codes.panelWords(scan.stride()) * Integer.BYTES;
        kernels = new Invocation[queries.width + 1];
        fold = Scorer.foldOfStoredRows(scan, loops);
        marks = new int[blockRows];
        sums = new double[scan.blocks()];
        floors = new float[scan.queryCount()];
        sumsAt = (long) blockRows * Integer.BYTES;
        floorsAt = sumsAt + (long) sums.length * Double.BYTES;
        memory = scratch.area(Scratch.Area.MARKS, floorsAt + (long) floors.length * Float.BYTES);
        pairRows = new int[(int) Math.ceil(blockRows * pairsWorthARow(scan))];
        pairQueries = new int[pairRows.length];
    }

    /** Among fewer rows too large a share survives, and shorter ones are hardly longer than their codes. */
    public static boolean pays(long indexRows, int rows, int rowBytes) {
        return indexRows >= 1 << 14 && rows >= 1 << 11 && rowBytes >= 256;
    }

    static int blockRows(Scan scan) {
        return Math.clamp(BLOCK_BYTES / scan.stride() / Codes.PANEL, 1, MOST_PANELS) * Codes.PANEL;
    }

    /**
     * How many single pairs take half the time of the plain scan of a row. The times are rough nanoseconds: the scan waits for
     * memory or for its fmas, and a pair for a call and a row that is not in the cache.
     */
    private static double pairsWorthARow(Scan scan) {
        double rowBytes = (double) scan.stride() * scan.storage().bytes();
        double plain = Math.max(rowBytes / 30, (double) scan.stride() * scan.queryCount() / 50);
        return plain / 2 / (120 + rowBytes / 15);
    }

    /** Scores the rows at some positions, which lie past those of earlier calls. */
    void score(int from, int to) {
        int coded = Math.min(scan.positionOf(scan.codes().rows()), to);
        int position = from;
        while (position < coded) {
            int end = (int) Math.min(resume, coded);
            if (position < end) {
                fallback.score(position, end);
                position = end;
                continue;
            }
            int firstRow = scan.row(position) / Codes.PANEL * Codes.PANEL;
            end = Math.min(scan.positionOf(firstRow + blockRows), coded);
            if (readFloors() && findPairs(firstRow, position, end)) {
                scorePairs();
                position = end;
                penalty = Math.max(penalty / 2, 1);
            } else {
                resume = end + (long) (penalty - 1) * blockRows;
                penalty = Math.min(penalty * 2, MOST_UNTRIED);
            }
        }
        if (position < to) {
            fallback.score(position, to);
        }
    }

    /** Says whether any query has a floor. One that another thread is raising may be read as it was, which is still true. */
    private boolean readFloors() {
        boolean any = false;
        for (int query = 0; query < floors.length; query++) {
            float floor = Math.max(finite(own.get(query)), finite(scan.best().get(query)));
            floors[query] = floor;
            any |= floor > -Float.MAX_VALUE;
        }
        MemorySegment.copy(floors, 0, memory, JAVA_FLOAT, floorsAt, floors.length);
        return any;
    }

    private static float finite(Selection selection) {
        float floor = selection.floor();
        return floor > -Float.MAX_VALUE ? Math.min(floor, Float.MAX_VALUE) : -Float.MAX_VALUE;
    }

    /** Says whether they are few enough. */
    private boolean findPairs(int firstRow, int from, int to) {
        int panels = (scan.row(to - 1) - firstRow) / Codes.PANEL + 1;
        int groups = Math.ceilDiv(floors.length, queries.width);
        pairs = 0;
        for (int group = 0; group < groups; group++) {
            int first = group * queries.width;
            int width = queries.width(first);
            if (kernels[width] == null) {
                kernels[width] = loops.bounds(width);
            }
            Invocation kernel = kernels[width];
            MemorySegment codes = ((HostMemory) scan.codes().memory()).segment();
            kernel.point(BoundLoops.PANELS, codes, firstRow / Codes.PANEL * panelBytes, panelBytes);
            kernel.point(BoundLoops.QUERIES, queries.memory, queries.coded(first), 0);
            kernel.point(BoundLoops.FLOORS, memory, floorsAt + (long) first * Float.BYTES, 0);
            kernel.point(BoundLoops.MARKS, memory, 0, Codes.PANEL * Integer.BYTES);
            // Each group fetches its share of the next block.
            kernel.setScalar(BoundLoops.AHEAD, panels * panelBytes * (groups + group) / groups);
            kernel.setScalar(BoundLoops.PACE, Math.ceilDiv(CACHE_LINE, groups));
            kernel.run(panels, scan.stride() / Integer.BYTES, scratch);
            MemorySegment.copy(memory, JAVA_INT, 0, marks, 0, panels * Codes.PANEL);
            if (!takeUnmarked(firstRow, from, to, first, width)) {
                return false;
            }
        }
        return true;
    }

    private boolean takeUnmarked(int firstRow, int from, int to, int first, int width) {
        int all = (1 << width) - 1;
        for (int position = from; position < to; position++) {
            int row = scan.row(position);
            for (int left = marks[row - firstRow] ^ all; left != 0; left &= left - 1) {
                if (pairs == pairRows.length) {
                    return false;
                }
                pairRows[pairs] = row;
                pairQueries[pairs++] = first + width - 1 - Integer.numberOfTrailingZeros(left);
            }
        }
        return true;
    }

    private void scorePairs() {
        MemorySegment rows = ((HostMemory) scan.rows()).segment();
        int bytes = scan.storage().bytes();
        for (int pair = 0; pair < pairs; pair++) {
            int row = pairRows[pair];
            int query = pairQueries[pair];
            for (int block = 0; block < sums.length; block++) {
                long start = (long) block * Summation.BLOCK;
                fold.point(0, rows, ((long) row * scan.stride() + start) * bytes, 0);
                fold.point(1, queries.memory, queries.floats(query) + start * Float.BYTES, 0);
                fold.point(2, memory, sumsAt + (long) block * Double.BYTES, 0);
                fold.run(1, Math.min(scan.stride() - start, Summation.BLOCK), scratch);
            }
            MemorySegment.copy(memory, JAVA_DOUBLE, sumsAt, sums, 0, sums.length);
            float score = scan.score(Summation.of(sums), row);
            if (score < floors[query] && floors[query] > -Float.MAX_VALUE) {
                continue;
            }
            Selection best = scan.best().get(query);
            synchronized (best) {
                best.offer(score, scan.firstId() + row);
            }
        }
    }
}
