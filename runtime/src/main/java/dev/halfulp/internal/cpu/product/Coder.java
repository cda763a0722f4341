package dev.halfulp.internal.cpu.product;

import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.SharedLoops;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Factors;
import java.lang.foreign.MemorySegment;

/** One thread's writing of a factor in the words of an {@link IntegerTile}. Positions count elements, and offsets bytes. */
abstract class Coder {
    /** The most rows or columns that are coded at a time. */
    static final int MOST_LINES = 128;

    /** The columns that are read together, so that a matrix which lies row by row is read in pieces of several cache lines. */
    private static final int COLUMNS = 64;

    final Factors.Factor factor;
    final IntegerTile tile;

    /** The terms of a whole block. */
    final int blockTerms;

    /** Null if the words stay as they are coded. */
    private final Regrouper regrouper;

    Coder(Factors.Factor factor, IntegerTile tile) {
        this.factor = factor;
        this.tile = tile;
        regrouper = tile.grouping() == IntegerTile.Grouping.WORDS ? null : new Regrouper(tile);
        blockTerms = IntegerTile.BLOCK * tile.words().terms;
    }

    static Coder of(Factors.Factor factor, Type type, IntegerTile tile, SharedLoops loops, Scratch scratch) {
        return type.isByte()
                ? new ByteCoder(factor, type, tile, loops, scratch)
                : new Fixed16Coder(factor, type, tile, loops, scratch);
    }

    /** Writes some terms of some rows as {@link IntegerTile#LEFT}, and as {@link IntegerTile#UNITS} from an offset on. */
    final void rows(long position, int rows, int terms, MemorySegment target, long units) {
        for (int start = 0; start < terms; start += blockTerms) {
            long earlier = (long) start / blockTerms * rows;
            blockOfRows(
                    position + start * factor.depthStride(),
                    rows,
                    Math.min(terms - start, blockTerms),
                    target,
                    earlier * IntegerTile.ROW_BYTES,
                    units + earlier * Float.BYTES);
            if (regrouper != null) {
                regrouper.rows(target, earlier * IntegerTile.ROW_BYTES, rows, Math.min(terms - start, blockTerms));
            }
        }
    }

    /** Writes some terms of some columns as panels with no gaps. What fills up the last panel is undefined. */
    final void panels(long position, int columns, int terms, MemorySegment target) {
        long panelBytes = tile.panelBytes(tile.words().count(terms));
        int together = Math.max(COLUMNS / tile.width(), 1) * tile.width();
        for (long start = 0; start < terms; start += blockTerms) {
            for (long column = 0; column < columns; column += together) {
                blockOfPanels(
                        position + start * factor.depthStride() + column * factor.outerStride(),
                        (int) Math.min(columns - column, together),
                        (int) Math.min(terms - start, blockTerms),
                        target,
                        column / tile.width() * panelBytes + tile.panelBytes(start / tile.words().terms),
                        panelBytes);
            }
        }
        for (long column = 0; regrouper != null && column < columns; column += tile.width()) {
            regrouper.panel(target, column / tile.width() * panelBytes, terms);
        }
    }

    abstract void blockOfRows(long position, int rows, int terms, MemorySegment target, long offset, long units);

    /** Writes one block of each of some panels, which lie a stride apart. */
    abstract void blockOfPanels(long position, int columns, int terms, MemorySegment target, long offset, long stride);
}
