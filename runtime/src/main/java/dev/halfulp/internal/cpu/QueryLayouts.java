package dev.halfulp.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Scan;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** A scan's queries as its loops want them. Each layout is made when a thread first asks for it. */
final class QueryLayouts {
    /** A query can take on the scale of the halves if it stays below this. */
    private static final float SCALABLE = 0x1p15f;

    private final Scan scan;
    private final int panelWidth;
    private MemorySegment inRows;
    private MemorySegment panels;

    /** Whether the rows are halves, and {@link #inRows} has been multiplied by their scale. */
    final boolean scaled;

    QueryLayouts(Scan scan, CpuSettings settings) {
        this.scan = scan;
        panelWidth = PanelScorer.width(settings);
        scaled = scan.storage() == Type.F16
                && !scan.distances()
                && IntStream.range(0, scan.queries().length).allMatch(i -> Math.abs(scan.queries()[i]) < SCALABLE);
    }

    /** One after the other. Against halves, each has its even elements and then its odd ones. */
    synchronized MemorySegment inRows() {
        if (inRows == null) {
            inRows = Arena.ofAuto().allocate((long) scan.queries().length * Float.BYTES, HostMemory.ALIGNMENT);
            for (int i = 0; i < scan.queries().length; i++) {
                int element = i % scan.stride();
                int position =
                        scan.storage() == Type.F16 ? i - element + element % 2 * (scan.stride() / 2) + element / 2 : i;
                inRows.setAtIndex(
                        JAVA_FLOAT, position, scan.queries()[i] * (scaled ? (float) FoldTerms.HALF_SCALE : 1));
            }
        }
        return inRows;
    }

    /** For each group of queries, and within it each block, the elements in the order in which a {@link PanelLoop} takes them. */
    synchronized MemorySegment panels() {
        if (panels == null) {
            panels = Arena.ofAuto()
                    .allocate(
                            panelOffset(Math.ceilDiv(scan.queryCount(), panelWidth) * panelWidth, 0),
                            HostMemory.ALIGNMENT);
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
        long first = panelOffset(query - query % panelWidth, start) / Float.BYTES + query % panelWidth;
        for (int k = 0; k < Summation.LANES * steps; k++) {
            panels.setAtIndex(
                    JAVA_FLOAT,
                    first + (long) k * panelWidth,
                    scan.queries()[
                            query * scan.stride() + start + k % steps * Summation.LANES + PanelLoop.lane(k / steps)]);
        }
    }
}
