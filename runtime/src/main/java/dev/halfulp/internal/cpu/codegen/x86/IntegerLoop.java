package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.codegen.x86.X86Assembler.OnMemory;
import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.IntegerTile.Words;
import dev.halfulp.internal.cpu.loop.Tile;

/** Writes the micro-kernel of an {@link IntegerTile}. */
final class IntegerLoop {
    /** The current block of the panel, and the current tile's words, units, sums and results. */
    private static final Register BLOCK = X86Abi.spare(0);

    private static final Register LEFT = X86Abi.spare(1);
    private static final Register UNITS = X86Abi.spare(2);
    private static final Register SUMS = X86Abi.spare(3);
    private static final Register RESULTS = X86Abi.spare(4);

    /** The current line of the block, and the current word of the tile's first row. */
    private static final Register LINE = X86Abi.spare(5);

    private static final Register WORD = X86Abi.spare(6);
    private static final Register AHEAD = X86Abi.spare(7);
    private static final Register PACE = X86Abi.spare(8);
    private static final Register TILES = X86Abi.spare(9);
    private static final int SPARES = 10;

    /** The words of the current block. */
    private static final Register COUNT = X86Abi.OVERRUN;

    private final X86Assembler code;
    private final Procedure procedure;
    private final IntegerTile tile;
    private final boolean vnni;
    private final int vectorBytes;
    private final int vectors;

    private IntegerLoop(X86Assembler code, IntegerTile tile, boolean vnni) {
        this.code = code;
        this.procedure = new Procedure(code, IntegerTile.ARRAYS, IntegerTile.SCALARS, SPARES);
        this.tile = tile;
        this.vnni = vnni;
        vectorBytes = code.set.vectorBytes;
        vectors = tile.width() / code.lanes();
    }

    static Procedure emit(X86Assembler code, IntegerTile tile, boolean vnni) {
        if (tile.words().terms == 4 && !vnni) {
            throw new IllegalArgumentException("without VNNI, products of four bytes would saturate");
        }
        var loop = new IntegerLoop(code, tile, vnni);
        loop.emit();
        return loop.procedure;
    }

    private void emit() {
        Address wordsLeft = procedure.newSlot();
        int blockBytes = (int) tile.panelBytes(IntegerTile.BLOCK);
        code.load(PACE, procedure.scalar(IntegerTile.PACE));
        Label panel = code.here();
        code.load(BLOCK, procedure.pointer(IntegerTile.PANELS));
        code.load(LEFT, procedure.pointer(IntegerTile.LEFT));
        code.load(UNITS, procedure.pointer(IntegerTile.UNITS));
        code.load(COUNT, X86Abi.LENGTH);

        Label block = code.here();
        var shorter = new Label();
        code.store(wordsLeft, COUNT);
        code.apply(Arithmetic.CMP, COUNT, IntegerTile.BLOCK);
        code.jump(Jump.JLE, shorter);
        code.move(COUNT, IntegerTile.BLOCK);
        code.bind(shorter);
        code.loadAddress(AHEAD, new Address(BLOCK, blockBytes));
        tiles();
        code.apply(Arithmetic.ADD, BLOCK, blockBytes);
        code.load(COUNT, wordsLeft);
        code.apply(Arithmetic.SUB, COUNT, IntegerTile.BLOCK);
        code.jump(Jump.JG, block);

        code.load(X86Abi.TEMPORARY, procedure.stride(IntegerTile.PANELS));
        code.apply(Arithmetic.ADD, procedure.pointer(IntegerTile.PANELS), X86Abi.TEMPORARY);
        code.apply(Arithmetic.ADD, procedure.pointer(IntegerTile.SUMS), vectors * vectorBytes);
        code.apply(Arithmetic.ADD, procedure.pointer(IntegerTile.RESULTS), vectors * vectorBytes);
        code.apply(Arithmetic.SUB, X86Abi.ROWS, 1);
        code.jump(Jump.JG, panel);
    }

    private void tiles() {
        var rest = new Label();
        code.load(SUMS, procedure.pointer(IntegerTile.SUMS));
        code.load(RESULTS, procedure.pointer(IntegerTile.RESULTS));
        code.load(TILES, procedure.scalar(IntegerTile.TILES));
        code.apply(Arithmetic.CMP, TILES, 0);
        code.jump(Jump.JE, rest);
        Label next = code.here();
        multiply(Tile.ROWS);
        code.apply(Arithmetic.SUB, TILES, 1);
        code.jump(Jump.JG, next);
        code.bind(rest);
        if (tile.rest() > 0) {
            multiply(tile.rest());
        }
    }

    private void multiply(int rows) {
        var sums = new IntegerSums(code, procedure, tile.words(), vnni, rows, vectors);
        sums.clear();
        code.loadAddress(LINE, new Address(BLOCK, tile.headerBytes()));
        code.move(WORD, LEFT);
        code.move(X86Abi.INDEX, COUNT);
        Label steps = code.here();
        for (int step = 0; step < IntegerTile.UNROLLED; step++) {
            int word = step * Integer.BYTES;
            sums.step(
                    new Address(LINE, step * tile.lineBytes()),
                    row -> new Address(WORD, row * IntegerTile.ROW_BYTES + word));
        }
        // Half of what was read, so that two tiles are enough to fetch all of the next block.
        for (int at = 0; at < IntegerTile.UNROLLED * tile.lineBytes() / 2; at += Assembler.CACHE_LINE) {
            code.onMemory(OnMemory.PREFETCHT1, new Address(AHEAD, at));
        }
        code.apply(Arithmetic.ADD, AHEAD, PACE);
        code.apply(Arithmetic.ADD, LINE, IntegerTile.UNROLLED * tile.lineBytes());
        code.apply(Arithmetic.ADD, WORD, IntegerTile.UNROLLED * Integer.BYTES);
        code.apply(Arithmetic.SUB, X86Abi.INDEX, IntegerTile.UNROLLED);
        code.jump(Jump.JG, steps);
        addToMemory(sums, rows);
        code.apply(Arithmetic.ADD, LEFT, rows * IntegerTile.ROW_BYTES);
        code.apply(Arithmetic.ADD, UNITS, rows * Float.BYTES);
    }

    private void addToMemory(IntegerSums sums, int rows) {
        boolean scaled = tile.words() == Words.CODES;
        for (int vector = 0; scaled && vector < vectors; vector++) {
            code.vector(Opcode.VMOVUPS, sums.line + vector, NONE, new Address(BLOCK, vector * vectorBytes));
        }
        for (int row = 0; row < rows; row++) {
            if (scaled) {
                code.vector(Opcode.VPBROADCASTD, sums.broadcast, NONE, new Address(UNITS, row * Float.BYTES));
            }
            for (int vector = 0; vector < vectors; vector++) {
                int sum = sums.sum(row, vector);
                var total = new Address(SUMS, vector * vectorBytes);
                if (scaled) {
                    code.vector(Opcode.VCVTDQ2PS, sum, NONE, sum);
                    code.vector(Opcode.VMULPS, sum, sum, sums.broadcast);
                    code.vector(Opcode.VFMADD213PS, sum, sums.line + vector, total);
                } else {
                    code.vector(Opcode.VPADDD, sum, sum, total);
                }
                code.storeVector(total, sum);
            }
            for (int at = 0; at < vectors * vectorBytes; at += Assembler.CACHE_LINE) {
                code.onMemory(OnMemory.PREFETCHT1, new Address(RESULTS, at));
            }
            code.apply(Arithmetic.ADD, SUMS, procedure.stride(IntegerTile.SUMS));
            code.apply(Arithmetic.ADD, RESULTS, procedure.stride(IntegerTile.RESULTS));
        }
    }
}
