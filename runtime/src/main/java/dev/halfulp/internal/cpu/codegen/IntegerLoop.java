package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.Tile;

/** Writes the loops of an {@link IntegerTile} over panels, blocks and tiles. A subclass writes the micro-kernel within them. */
public abstract class IntegerLoop {
    private static final int SPARES = 10;

    protected final Procedure procedure;
    protected final IntegerTile tile;

    /** The current block of the panel, and the current tile's words, units, sums and results. */
    protected final Register block;

    protected final Register left;
    protected final Register units;
    protected final Register totals;
    protected final Register results;

    /** For the micro-kernel: the current line of the block, and the current word of the tile's first row. */
    protected final Register line;

    protected final Register leftWord;

    /** What is to be prefetched next, and how far that goes on. */
    protected final Register ahead;

    protected final Register pace;

    /** The words of the current block. */
    protected final Register count;

    private final Assembler code;
    private final Register tiles;

    /** A word that is 0 while the sums in memory hold nothing yet. */
    private final Address adds;

    protected IntegerLoop(Assembler code, IntegerTile tile) {
        this.code = code;
        this.tile = tile;
        procedure = new Procedure(code, IntegerTile.ARRAYS, IntegerTile.SCALARS, SPARES);
        block = procedure.spare(0);
        left = procedure.spare(1);
        units = procedure.spare(2);
        totals = procedure.spare(3);
        results = procedure.spare(4);
        line = procedure.spare(5);
        leftWord = procedure.spare(6);
        ahead = procedure.spare(7);
        pace = procedure.spare(8);
        tiles = procedure.spare(9);
        count = procedure.overrun;
        adds = procedure.newSlot();
    }

    /** Writes what all tiles of a block share. */
    protected void beginBlock() {}

    /** Multiplies some left rows by the block, and adds that to the sums in memory, with a {@link #nextRow} after each. */
    protected abstract void multiply(int rows);

    /** Starts a loop over the block's words, and gives its top. */
    protected final Label beginSteps() {
        code.loadAddress(line, new Address(block, tile.headerBytes()));
        code.move(leftWord, left);
        code.move(procedure.index, count);
        return code.here();
    }

    /** Prefetches half of what a step reads, so that two tiles are enough to fetch all of the next block. */
    protected final void prefetch() {
        for (int at = 0; at < IntegerTile.UNROLLED * tile.lineBytes() / 2; at += Assembler.CACHE_LINE) {
            code.prefetch(2, new Address(ahead, at));
        }
    }

    /** Prefetches a row's results, and goes on to the next row's sums and results. */
    protected final void nextRow() {
        for (int at = 0; at < tile.width() * Integer.BYTES; at += Assembler.CACHE_LINE) {
            code.prefetch(2, new Address(results, at));
        }
        code.apply(Arithmetic.ADD, totals, procedure.stride(IntegerTile.SUMS));
        code.apply(Arithmetic.ADD, results, procedure.stride(IntegerTile.RESULTS));
    }

    /** Writes the whole function. */
    public final Procedure emit() {
        Address wordsLeft = procedure.newSlot();
        int blockBytes = (int) tile.panelBytes(IntegerTile.BLOCK);
        code.load(pace, procedure.scalar(IntegerTile.PACE));
        Label panel = code.here();
        code.load(block, procedure.pointer(IntegerTile.PANELS));
        code.load(left, procedure.pointer(IntegerTile.LEFT));
        code.load(units, procedure.pointer(IntegerTile.UNITS));
        code.load(count, procedure.scalar(IntegerTile.ADDS));
        code.store(adds, count);
        code.load(count, procedure.length);

        Label nextBlock = code.here();
        var shorter = new Label();
        code.store(wordsLeft, count);
        code.apply(Arithmetic.CMP, count, IntegerTile.BLOCK);
        code.jump(Jump.JLE, shorter);
        code.move(count, IntegerTile.BLOCK);
        code.bind(shorter);
        code.loadAddress(ahead, new Address(block, blockBytes));
        beginBlock();
        tiles();
        code.apply(Arithmetic.ADD, adds, 1);
        code.apply(Arithmetic.ADD, block, blockBytes);
        code.load(count, wordsLeft);
        code.apply(Arithmetic.SUB, count, IntegerTile.BLOCK);
        code.jump(Jump.JG, nextBlock);

        code.load(procedure.temporary, procedure.stride(IntegerTile.PANELS));
        code.apply(Arithmetic.ADD, procedure.pointer(IntegerTile.PANELS), procedure.temporary);
        code.apply(Arithmetic.ADD, procedure.pointer(IntegerTile.SUMS), tile.width() * Integer.BYTES);
        code.apply(Arithmetic.ADD, procedure.pointer(IntegerTile.RESULTS), tile.width() * Integer.BYTES);
        code.apply(Arithmetic.SUB, procedure.rows, 1);
        code.jump(Jump.JG, panel);
        return procedure;
    }

    private void tiles() {
        var rest = new Label();
        code.load(totals, procedure.pointer(IntegerTile.SUMS));
        code.load(results, procedure.pointer(IntegerTile.RESULTS));
        code.load(tiles, procedure.scalar(IntegerTile.TILES));
        code.apply(Arithmetic.CMP, tiles, 0);
        code.jump(Jump.JE, rest);
        Label next = code.here();
        take(Tile.ROWS);
        code.apply(Arithmetic.SUB, tiles, 1);
        code.jump(Jump.JG, next);
        code.bind(rest);
        if (tile.rest() > 0) {
            take(tile.rest());
        }
    }

    /** These stores end while the tile multiplies. */
    private void clearFirstSums(int rows) {
        var cleared = new Label();
        code.apply(Arithmetic.CMP, adds, 0);
        code.jump(Jump.JNE, cleared);
        code.clearVector(0);
        code.move(line, totals);
        for (int row = 0; row < rows; row++) {
            for (int at = 0; at < tile.width() * Integer.BYTES; at += code.vectorBytes) {
                code.storeVector(new Address(line, at), 0);
            }
            code.apply(Arithmetic.ADD, line, procedure.stride(IntegerTile.SUMS));
        }
        code.bind(cleared);
    }

    private void take(int rows) {
        clearFirstSums(rows);
        multiply(rows);
        code.apply(Arithmetic.ADD, left, rows * IntegerTile.ROW_BYTES);
        code.apply(Arithmetic.ADD, units, rows * Float.BYTES);
    }
}
