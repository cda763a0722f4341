package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.ir.Type;

/**
 * Writes a transposition. It loads a square of as many rows as a vector has lanes, and shuffles pairs of those rows in a few rounds:
 * first within each 128 bits, and then between them.
 */
final class TransposeLoop {
    private static final int SOURCE = 0;
    private static final int TARGET = 1;

    private final Assembler code;
    private final Procedure procedure;
    private final Type stored;
    private final int bytes;

    /** The register of each row of the square, and the one that is free. */
    private final int[] registers;

    private int free;

    private TransposeLoop(Assembler code, Type stored) {
        this.code = code;
        this.procedure = new Procedure(code, 2, 0, 3);
        this.stored = stored;
        bytes = stored.arithmetic().bytes();
        registers = new int[code.vectorBytes / bytes];
        for (free = 0; free < registers.length; free++) {
            registers[free] = free;
        }
    }

    static Procedure emit(Assembler code, Type stored) {
        var loop = new TransposeLoop(code, stored);
        loop.emit();
        return loop.procedure;
    }

    private void emit() {
        int side = registers.length;
        // The start of the current square's rows, and where the current row is written and read.
        Register firstRow = procedure.spare(0);
        Register to = procedure.spare(1);
        Register from = procedure.temporary;
        // The bytes from a row to the same row of the square below.
        Register below = procedure.spare(2);
        code.load(firstRow, procedure.pointer(SOURCE));
        code.load(below, procedure.stride(SOURCE));
        for (int rows = 1; rows < side; rows *= 2) {
            code.apply(Arithmetic.ADD, below, below);
        }
        Label band = code.here();
        code.load(to, procedure.pointer(TARGET));
        code.apply(Arithmetic.XOR, procedure.index, procedure.index);
        Label square = code.here();
        code.loadAddress(from, new Address(firstRow, 0).indexed(procedure.index, stored.bytes()));
        for (int register : registers) {
            if (stored == Type.F16) {
                code.loadWidened(register, new Address(from, 0));
            } else {
                code.loadVector(register, new Address(from, 0));
            }
            code.prefetch(2, new Address(from, 0).indexed(below, 1));
            code.apply(Arithmetic.ADD, from, procedure.stride(SOURCE));
        }
        shuffle();
        for (int register : registers) {
            code.storeVector(new Address(to, 0), register);
            code.apply(Arithmetic.ADD, to, procedure.stride(TARGET));
        }
        code.apply(Arithmetic.ADD, procedure.index, side);
        code.apply(Arithmetic.CMP, procedure.index, procedure.length);
        code.jump(Jump.JL, square);
        code.apply(Arithmetic.ADD, firstRow, below);
        code.apply(Arithmetic.ADD, procedure.pointer(TARGET), code.vectorBytes);
        code.apply(Arithmetic.SUB, procedure.rows, side);
        code.jump(Jump.JG, band);
    }

    private void shuffle() {
        for (int apart = 8 / bytes; apart > 0; apart /= 2) {
            round(apart, bytes);
        }
        for (int apart = 16 / bytes; apart < registers.length; apart *= 2) {
            round(apart, 16);
        }
    }

    /** Replaces each pair of rows that lie some rows apart with two shuffles of them. */
    private void round(int apart, int groupBytes) {
        for (int row = 0; row < registers.length; row++) {
            if ((row & apart) == 0) {
                int upper = registers[row];
                int lower = registers[row + apart];
                code.shuffle(groupBytes, false, free, upper, lower);
                code.shuffle(groupBytes, true, lower, upper, lower);
                registers[row] = free;
                free = upper;
            }
        }
    }
}
