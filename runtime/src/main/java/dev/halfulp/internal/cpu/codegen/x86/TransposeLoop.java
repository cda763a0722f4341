package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.x86.Assembler.NONE;

import dev.halfulp.internal.cpu.codegen.x86.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.x86.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.x86.Assembler.OnMemory;
import dev.halfulp.internal.ir.Type;

/**
 * Writes a transposition. It loads a square of as many rows as a vector has lanes, and shuffles pairs of those rows in a few rounds:
 * first within each 128 bits, and then between them.
 */
final class TransposeLoop {
    private static final int SOURCE = 0;
    private static final int TARGET = 1;

    /** The start of the current square's rows, and where the current row is read and written. */
    private static final Register FIRST_ROW = Program.spare(0);

    private static final Register TO = Program.spare(1);
    private static final Register FROM = Program.TEMPORARY;

    /** The bytes from a row to the same row of the square below. */
    private static final Register BELOW = Program.spare(2);

    private final Assembler code;
    private final Program program;
    private final Type stored;
    private final int bytes;

    /** The register of each row of the square, and the one that is free. */
    private final int[] registers;

    private int free;

    private TransposeLoop(Assembler code, Type stored) {
        this.code = code;
        this.program = new Program(code, 2, 0, 3);
        this.stored = stored;
        bytes = stored.arithmetic().bytes();
        registers = new int[code.set.vectorBytes / bytes];
        for (free = 0; free < registers.length; free++) {
            registers[free] = free;
        }
    }

    static Program emit(Assembler code, Type stored) {
        var loop = new TransposeLoop(code, stored);
        loop.emit();
        return loop.program;
    }

    private void emit() {
        int side = registers.length;
        code.load(FIRST_ROW, program.pointer(SOURCE));
        code.load(BELOW, program.stride(SOURCE));
        for (int rows = 1; rows < side; rows *= 2) {
            code.apply(Arithmetic.ADD, BELOW, BELOW);
        }
        Label band = code.here();
        code.load(TO, program.pointer(TARGET));
        code.apply(Arithmetic.XOR, Program.INDEX, Program.INDEX);
        Label square = code.here();
        code.loadAddress(FROM, new Address(FIRST_ROW, 0).indexed(Program.INDEX, stored.bytes()));
        for (int register : registers) {
            code.vector(stored == Type.F16 ? Opcode.VCVTPH2PS : Opcode.VMOVUPS, register, NONE, new Address(FROM, 0));
            code.onMemory(OnMemory.PREFETCHT1, new Address(FROM, 0).indexed(BELOW, 1));
            code.apply(Arithmetic.ADD, FROM, program.stride(SOURCE));
        }
        shuffle();
        for (int register : registers) {
            code.storeVector(new Address(TO, 0), register);
            code.apply(Arithmetic.ADD, TO, program.stride(TARGET));
        }
        code.apply(Arithmetic.ADD, Program.INDEX, side);
        code.apply(Arithmetic.CMP, Program.INDEX, Program.LENGTH);
        code.jump(Jump.JL, square);
        code.apply(Arithmetic.ADD, FIRST_ROW, BELOW);
        code.apply(Arithmetic.ADD, program.pointer(TARGET), code.set.vectorBytes);
        code.apply(Arithmetic.SUB, Program.ROWS, side);
        code.jump(Jump.JG, band);
    }

    private void shuffle() {
        if (bytes == Long.BYTES) {
            // The lower 64 bits of both rows, and the upper.
            round(1, Opcode.VSHUFPS, 0x44, Opcode.VSHUFPS, 0xee);
        } else {
            round(2, Opcode.VUNPCKLPS, NONE, Opcode.VUNPCKHPS, NONE);
            round(1, Opcode.VUNPCKLPS, NONE, Opcode.VUNPCKHPS, NONE);
        }
        // The even groups of 128 bits of both rows, and the odd ones.
        for (int apart = 16 / bytes; apart < registers.length; apart *= 2) {
            if (code.set.hasMasks()) {
                round(apart, Opcode.VSHUFF64X2, 0x88, Opcode.VSHUFF64X2, 0xdd);
            } else {
                round(apart, Opcode.VPERM2F128, 0x20, Opcode.VPERM2F128, 0x31);
            }
        }
    }

    /** Replaces each pair of rows that lie some rows apart with two shuffles of them. */
    private void round(int apart, Opcode first, int firstImmediate, Opcode second, int secondImmediate) {
        for (int row = 0; row < registers.length; row++) {
            if ((row & apart) == 0) {
                int upper = registers[row];
                int lower = registers[row + apart];
                code.vector(first, code.set.vectorBytes, free, upper, lower, null, firstImmediate, 0);
                code.vector(second, code.set.vectorBytes, lower, upper, lower, null, secondImmediate, 0);
                registers[row] = free;
                free = upper;
            }
        }
    }
}
