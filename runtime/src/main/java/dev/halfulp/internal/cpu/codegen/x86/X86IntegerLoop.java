package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.IntegerLoop;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.loop.IntegerTile;
import dev.halfulp.internal.cpu.loop.IntegerTile.Words;

/** Writes the micro-kernel of an {@link IntegerTile}. */
final class X86IntegerLoop extends IntegerLoop {
    private final X86Assembler code;
    private final boolean vnni;
    private final int vectorBytes;
    private final int vectors;

    private X86IntegerLoop(X86Assembler code, IntegerTile tile, boolean vnni) {
        super(code, tile);
        this.code = code;
        this.vnni = vnni;
        vectorBytes = code.set.vectorBytes;
        vectors = tile.width() / code.lanes();
    }

    static Procedure emit(X86Assembler code, IntegerTile tile, boolean vnni) {
        if (tile.words().terms == 4 && tile.words() != Words.SMALL_QUADS && !vnni) {
            throw new IllegalArgumentException("without VNNI, products of four bytes would saturate");
        }
        return new X86IntegerLoop(code, tile, vnni).emit();
    }

    @Override
    protected void multiply(int rows) {
        var sums = new IntegerSums(code, procedure, tile.words(), vnni, rows, vectors);
        sums.clear();
        Label steps = beginSteps();
        for (int step = 0; step < IntegerTile.UNROLLED; step++) {
            int word = step * Integer.BYTES;
            sums.step(
                    new Address(line, step * tile.lineBytes()),
                    row -> new Address(leftWord, row * IntegerTile.ROW_BYTES + word));
        }
        prefetch();
        code.apply(Arithmetic.ADD, ahead, pace);
        code.apply(Arithmetic.ADD, line, IntegerTile.UNROLLED * tile.lineBytes());
        code.apply(Arithmetic.ADD, leftWord, IntegerTile.UNROLLED * Integer.BYTES);
        code.apply(Arithmetic.SUB, X86Abi.INDEX, IntegerTile.UNROLLED);
        code.jump(Jump.JG, steps);
        addToMemory(sums, rows);
    }

    private void addToMemory(IntegerSums sums, int rows) {
        boolean scaled = tile.words() == Words.CODES;
        for (int vector = 0; scaled && vector < vectors; vector++) {
            code.vector(Opcode.VMOVUPS, sums.line + vector, NONE, new Address(block, vector * vectorBytes));
        }
        for (int row = 0; row < rows; row++) {
            if (scaled) {
                code.vector(Opcode.VPBROADCASTD, sums.broadcast, NONE, new Address(units, row * Float.BYTES));
            }
            for (int vector = 0; vector < vectors; vector++) {
                int sum = sums.sum(row, vector);
                var total = new Address(totals, vector * vectorBytes);
                if (scaled) {
                    code.vector(Opcode.VCVTDQ2PS, sum, NONE, sum);
                    code.vector(Opcode.VMULPS, sum, sum, sums.broadcast);
                    code.vector(Opcode.VFMADD213PS, sum, sums.line + vector, total);
                } else {
                    code.vector(Opcode.VPADDD, sum, sum, total);
                }
                code.storeVector(total, sum);
            }
            nextRow();
        }
    }
}
