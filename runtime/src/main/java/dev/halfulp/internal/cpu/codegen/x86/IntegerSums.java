package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.loop.IntegerTile.Words;
import java.util.function.IntFunction;

/**
 * A tile of integer sums in registers, for products and for search's bounds. Each step loads a line of a panel, a word for each
 * column, and multiplies it by one word of each left row in turn.
 */
final class IntegerSums {
    /** The vector registers that hold neither sums nor a line. Only quads without VNNI use the third, where there is room. */
    static final int OTHERS = 3;

    /** Vector registers that are free between steps: the first of the line, and two more. */
    final int line;

    final int broadcast;
    final int temporary;
    private final int ones;

    /** Null if they are in their register. */
    private final Address onesInMemory;

    private final X86Assembler code;
    private final Words words;
    private final boolean vnni;
    private final int rows;
    private final int vectors;

    /** Without VNNI, two products of a quad are first added in 16 bits with saturation, so their sum must fit those. */
    IntegerSums(X86Assembler code, Procedure procedure, Words words, boolean vnni, int rows, int vectors) {
        this.code = code;
        this.words = words;
        this.vnni = vnni;
        this.rows = rows;
        this.vectors = vectors;
        line = rows * vectors;
        broadcast = line + vectors;
        temporary = broadcast + 1;
        ones = broadcast + 2;
        Address constant = words.terms == 4 && !vnni ? procedure.constants.repeated(1, Short.BYTES) : null;
        onesInMemory = ones < code.set.registers ? null : constant;
        if (constant != null && onesInMemory == null) {
            code.vector(Opcode.VMOVUPS, ones, NONE, constant);
        }
    }

    int sum(int row, int vector) {
        return row * vectors + vector;
    }

    void clear() {
        for (int sum = 0; sum < line; sum++) {
            code.vector(Opcode.VXORPS, sum, sum, sum);
        }
    }

    /** Takes in a line of a panel, and a word of each left row. */
    void step(Address ofPanel, IntFunction<Address> ofRow) {
        int wordBytes = words.terms * words.termBytes;
        Opcode load = wordBytes == Integer.BYTES
                ? Opcode.VMOVUPS
                : words.unsignedPanels ? Opcode.VPMOVZXBW : Opcode.VPMOVSXBW;
        for (int vector = 0; vector < vectors; vector++) {
            code.vector(load, line + vector, NONE, ofPanel.plus(vector * code.lanes() * wordBytes));
        }
        for (int row = 0; row < rows; row++) {
            code.vector(Opcode.VPBROADCASTD, broadcast, NONE, ofRow.apply(row));
            for (int vector = 0; vector < vectors; vector++) {
                if (vnni) {
                    multiply(words.terms == 2 ? Opcode.VPDPWSSD : Opcode.VPDPBUSD, sum(row, vector), vector);
                } else if (vector + 2 == vectors) {
                    // Two multiplications and then two additions keep Zen's four pipes busier than the two in turn.
                    products(temporary, vector);
                    products(broadcast, vector + 1);
                    add(sum(row, vector), temporary);
                    add(sum(row, vector + 1), broadcast);
                    break;
                } else {
                    products(temporary, vector);
                    add(sum(row, vector), temporary);
                }
            }
        }
    }

    private void products(int target, int vector) {
        multiply(words.terms == 2 ? Opcode.VPMADDWD : Opcode.VPMADDUBSW, target, vector);
        if (onesInMemory != null) {
            code.vector(Opcode.VPMADDWD, target, target, onesInMemory);
        } else if (words.terms == 4) {
            code.vector(Opcode.VPMADDWD, target, target, ones);
        }
    }

    /** The instructions on bytes take the unsigned ones first. */
    private void multiply(Opcode opcode, int target, int vector) {
        if (words.unsignedPanels) {
            code.vector(opcode, target, line + vector, broadcast);
        } else {
            code.vector(opcode, target, broadcast, line + vector);
        }
    }

    private void add(int sum, int products) {
        code.vector(Opcode.VPADDD, sum, sum, products);
    }
}
