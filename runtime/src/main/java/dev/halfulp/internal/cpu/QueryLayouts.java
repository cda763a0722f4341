package dev.halfulp.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Scan;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** A scan's queries as its loops want them. Each layout is made when a thread first asks for it. */
final class QueryLayouts {
    /** A query can take on the scale of the halves if it stays below this. */
    private static final float SCALABLE = 0x1p15f;

    private final Scan scan;
    private final Workspace workspace;
    private final int panelWidth;
    private MemorySegment inRows;
    private MemorySegment panels;

    /** Whether the rows are halves, and {@link #inRows} has been multiplied by their scale. */
    final boolean scaled;

    QueryLayouts(Scan scan, CpuSettings settings, Workspace workspace) {
        this.scan = scan;
        this.workspace = workspace;
        panelWidth = PanelScorer.width(settings);
        scaled = scan.storage() == Type.F16
                && !scan.distances()
                && IntStream.range(0, scan.queries().length).allMatch(i -> Math.abs(scan.queries()[i]) < SCALABLE);
    }

    /** One after the other. Against halves, each has its even elements and then its odd ones. */
    synchronized MemorySegment inRows() {
        if (inRows == null) {
            float[] elements = scan.storage() == Type.F16 ? unzipped() : scan.queries();
            inRows = workspace.take((long) elements.length * Float.BYTES).copyFrom(MemorySegment.ofArray(elements));
        }
        return inRows;
    }

    private float[] unzipped() {
        float[] queries = scan.queries();
        var elements = new float[queries.length];
        float scale = scaled ? (float) FoldTerms.HALF_SCALE : 1;
        int half = scan.stride() / 2;
        for (int start = 0; start < queries.length; start += scan.stride()) {
            for (int pair = 0; pair < half; pair++) {
                elements[start + pair] = queries[start + 2 * pair] * scale;
                elements[start + half + pair] = queries[start + 2 * pair + 1] * scale;
            }
        }
        return elements;
    }

    /** For each group of queries, and within it each block, the elements in the order in which a {@link PanelLoop} takes them. */
    synchronized MemorySegment panels() {
        if (panels == null) {
            panels = workspace
                    .take(panelOffset(Math.ceilDiv(scan.queryCount(), panelWidth) * panelWidth, 0))
                    .fill((byte) 0);
            for (int query = 0; query < scan.queryCount(); query++) {
                for (int start = 0; start < scan.stride(); start += Summation.BLOCK) {
                    addToPanel(query, start);
                }
            }
        }
        return panels;
    }

    /** Where the panel of a first query and a first element starts, in bytes. */
    long panelOffset(int firstQuery, int start) {
        return ((long) firstQuery * scan.stride() + (long) start * panelWidth) * Float.BYTES;
    }

    private void addToPanel(int query, int start) {
        int steps = Math.min(scan.stride() - start, Summation.BLOCK) / Summation.LANES;
        long position = panelOffset(query - query % panelWidth, start) / Float.BYTES + query % panelWidth;
        for (int turn = 0; turn < Summation.LANES; turn++) {
            int first = query * scan.stride() + start + PanelLoop.lane(turn);
            for (int step = 0; step < steps; step++, position += panelWidth) {
                panels.setAtIndex(JAVA_FLOAT, position, scan.queries()[first + step * Summation.LANES]);
            }
        }
    }
}
