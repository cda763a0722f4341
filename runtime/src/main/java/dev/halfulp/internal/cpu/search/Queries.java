package dev.halfulp.internal.cpu.search;

import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.cpu.product.TileGrid;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.spi.Scan;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A scan's queries in native memory. A few lie one after another. More are packed into the panels of a {@link Tile}, of which
 * the last may be narrower; within a panel, each block of the elements is in the order of the tile's turns.
 */
final class Queries {
    final boolean inPanels;
    final MemorySegment memory;

    /** The queries in a vector and in a whole panel, and all of them with the zeros that fill the last vector. */
    final int lanes;

    final int panelWidth;
    final int padded;
    private final int stride;

    Queries(Scan scan, Emitter emitter, Scratch scratch) {
        stride = scan.stride();
        inPanels = scan.queryCount() >= TileGrid.FEWEST_COLUMNS;
        lanes = inPanels ? emitter.vectorBytes() / Float.BYTES : 1;
        panelWidth = inPanels ? lanes * emitter.tileVectors() : scan.queryCount();
        padded = Math.ceilDiv(scan.queryCount(), lanes) * lanes;
        memory = scratch.area(Scratch.Area.PANELS, (long) padded * stride * Float.BYTES);
        if (!inPanels) {
            MemorySegment.copy(scan.queries(), 0, memory, ValueLayout.JAVA_FLOAT, 0, padded * stride);
            return;
        }
        for (int first = 0; first < padded; first += panelWidth) {
            for (int start = 0; start < stride; start += Summation.BLOCK) {
                pack(scan, first, start);
            }
        }
    }

    /** The queries in the panel that starts with one. */
    int width(int first) {
        return Math.min(panelWidth, padded - first);
    }

    /** In bytes: where a query starts from an element on, or the panel that starts with it. */
    long offset(int first, int start) {
        return ((long) first * stride + (long) start * (inPanels ? width(first) : 1)) * Float.BYTES;
    }

    private void pack(Scan scan, int first, int start) {
        int width = width(first);
        int steps = Math.min(stride - start, Summation.BLOCK) / Summation.LANES;
        var panel = new float[steps * Summation.LANES * width];
        for (int query = first; query < Math.min(first + width, scan.queryCount()); query++) {
            packQuery(scan.queries(), query * stride + start, steps, panel, query - first, width);
        }
        MemorySegment.copy(panel, 0, memory, ValueLayout.JAVA_FLOAT, offset(first, start), panel.length);
    }

    private static void packQuery(float[] elements, int from, int steps, float[] panel, int column, int width) {
        int position = column;
        for (int turn = 0; turn < Summation.LANES; turn++) {
            int lane = from + Tile.lane(turn);
            for (int step = 0; step < steps; step++, position += width) {
                panel[position] = elements[lane + step * Summation.LANES];
            }
        }
    }
}
