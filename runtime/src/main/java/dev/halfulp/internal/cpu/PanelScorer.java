package dev.halfulp.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Selection;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** One thread's scoring of many queries at a time, by a {@link PanelLoop}. */
final class PanelScorer {
    /** With fewer queries, too many of a panel's lanes would idle. */
    private static final int FEWEST_QUERIES = 6;

    private static final Map<List<Object>, LazyLoop> LOOPS = new ConcurrentHashMap<>();

    private final Scan scan;
    private final QueryLayouts queries;
    private final List<Selection> best;
    private final int width;

    /** For the first block and for the last. */
    private final List<LazyLoop> lazy;

    private final Frame frame = new Frame(PanelLoop.ROWS);

    /** For each block, a copy of each row at hand as floats, and the sum of each row with each query of a panel. */
    private final float[][][] rows;

    private final float[][] folded;
    private final double[] sums;
    private final MemorySegment stack;

    /** The floor of each query's selection. */
    private final float[] floors;

    PanelScorer(Scan scan, QueryLayouts queries, CpuSettings settings, List<Selection> best, Workspace workspace) {
        this.scan = scan;
        this.queries = queries;
        this.best = best;
        width = width(settings);
        lazy = Stream.of(0, scan.blocks() - 1)
                .map(block -> lazyLoop(settings, terms(block) / Summation.LANES, scan.distances()))
                .toList();
        rows = new float[scan.blocks()][PanelLoop.ROWS][Summation.BLOCK];
        folded = new float[scan.blocks()][PanelLoop.ROWS * width];
        stack = workspace.take((long) PanelLoop.LEVELS * PanelLoop.ROWS * width * Float.BYTES);
        frame.point(PanelLoop.STACK, stack, 0);
        sums = new double[scan.blocks()];
        floors = new float[best.size()];
        Arrays.fill(floors, Float.NaN);
    }

    private static LazyLoop lazyLoop(CpuSettings settings, int steps, boolean distances) {
        return LOOPS.computeIfAbsent(
                List.of(settings.vectorBits(), steps, distances, settings.eager()),
                _ -> new LazyLoop(
                        () -> PanelLoop.generate(settings.vectorBits() / Float.SIZE, steps, distances),
                        1,
                        PanelLoop.ROWS,
                        0,
                        settings.eager()));
    }

    static boolean suits(Scan scan, CpuSettings settings) {
        return settings.vectorBits() > 0 && scan.queryCount() >= FEWEST_QUERIES;
    }

    /** The queries of a panel: two vectors of them. */
    static int width(CpuSettings settings) {
        return 2 * settings.vectorBits() / Float.SIZE;
    }

    /** Scores the rows at some positions, unless the loop is not ready. */
    boolean score(int from, int to) {
        int elements = Math.clamp((long) (to - from) * scan.stride(), 0, Integer.MAX_VALUE);
        Loop whole = lazy.getFirst().forElements(elements);
        Loop last = lazy.getLast().forElements(elements);
        if (whole == null || last == null) {
            return false;
        }
        MemorySegment panels = queries.panels();
        for (int position = from; position < to; position += PanelLoop.ROWS) {
            int count = Math.min(PanelLoop.ROWS, to - position);
            copyRows(position, count);
            for (int panel = 0; panel * width < best.size(); panel++) {
                for (int block = 0; block < rows.length; block++) {
                    System.arraycopy(rows[block], 0, frame.widened, 0, PanelLoop.ROWS);
                    frame.point(PanelLoop.QUERIES, panels, queries.panelOffset(panel * width, block * Summation.BLOCK));
                    (block == rows.length - 1 ? last : whole).run(frame, 1);
                    int results = folded[block].length;
                    MemorySegment.copy(
                            stack,
                            JAVA_FLOAT,
                            stack.byteSize() - (long) results * Float.BYTES,
                            folded[block],
                            0,
                            results);
                }
                offer(position, count, panel * width);
            }
        }
        return true;
    }

    private int terms(int block) {
        return Math.min(scan.stride() - block * Summation.BLOCK, Summation.BLOCK);
    }

    private void copyRows(int position, int count) {
        MemorySegment stored = ((HostMemory) scan.rows()).segment();
        for (int k = 0; k < count; k++) {
            for (int block = 0; block < rows.length; block++) {
                long element = (long) scan.row(position + k) * scan.stride() + (long) block * Summation.BLOCK;
                HalfTiles.read(scan.storage(), stored, element * scan.storage().bytes(), rows[block][k], terms(block));
            }
        }
    }

    private void offer(int position, int count, int firstQuery) {
        int queryCount = Math.min(width, best.size() - firstQuery);
        for (int k = 0; k < count; k++) {
            int row = scan.row(position + k);
            double factor = scan.factor(row);
            for (int query = 0;
                    (query = nextHopeful(k * width, firstQuery, query, queryCount, factor)) < queryCount;
                    query++) {
                Selection selection = best.get(firstQuery + query);
                selection.offer((float) (sumOfBlocks(k * width + query) * factor), scan.firstId() + row);
                floors[firstQuery + query] = selection.floor();
            }
        }
    }

    /** Passes over the queries whose selections a row is known not to enter. It is apart so that it has no call in its loop. */
    private int nextHopeful(int results, int firstQuery, int from, int to, double factor) {
        float[] only = folded[0];
        int query = from;
        while (folded.length == 1
                && query < to
                && (float) (only[results + query] * factor) < floors[firstQuery + query]) {
            query++;
        }
        return query;
    }

    private double sumOfBlocks(int result) {
        for (int block = 0; block < sums.length; block++) {
            sums[block] = folded[block][result];
        }
        return Summation.of(sums);
    }
}
