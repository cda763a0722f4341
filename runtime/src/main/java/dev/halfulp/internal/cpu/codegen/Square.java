package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.ir.Type;

/**
 * Transposes a square of a matrix in the lowest vector registers. It loads as many rows as a vector has lanes, and shuffles pairs of
 * those rows in a few rounds: first within each 128 bits, and then between them.
 */
final class Square {
    final int side;

    private final Assembler code;
    private final Type stored;
    private final int bytes;

    /** The register of each row of the square, and the one that is free. */
    private final int[] registers;

    private int free;

    Square(Assembler code, Type stored) {
        this.code = code;
        this.stored = stored;
        bytes = stored.arithmetic().bytes();
        side = code.vectorBytes / bytes;
        registers = new int[side];
        for (free = 0; free < side; free++) {
            registers[free] = free;
        }
    }

    /**
     * Loads and transposes the square at a pointer, which it leaves at the square below. f16 values are converted to f32.
     *
     * @param ahead the bytes from each row to what is to be prefetched, or null
     */
    void load(Register from, Address stride, Register ahead) {
        for (int register : registers) {
            if (stored == Type.F16) {
                code.loadWidened(register, new Address(from, 0));
            } else {
                code.loadVector(register, new Address(from, 0));
            }
            if (ahead != null) {
                code.prefetch(2, new Address(from, 0).indexed(ahead, 1));
            }
            code.apply(Arithmetic.ADD, from, stride);
        }
        for (int apart = 8 / bytes; apart > 0; apart /= 2) {
            round(apart, bytes);
        }
        for (int apart = 16 / bytes; apart < side; apart *= 2) {
            round(apart, 16);
        }
    }

    /** The register that holds a column of the square. */
    int column(int number) {
        return registers[number];
    }

    /** The one register up to {@link #side} that holds no column. */
    int free() {
        return free;
    }

    /** Replaces each pair of rows that lie some rows apart with two shuffles of them. */
    private void round(int apart, int groupBytes) {
        for (int row = 0; row < side; row++) {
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
