package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.ir.Type;

/** Writes a transposition, which stores one {@link Square} after another. */
final class TransposeLoop {
    private static final int SOURCE = 0;
    private static final int TARGET = 1;

    private final Assembler code;
    private final Procedure procedure;
    private final Type stored;
    private final Square square;

    private TransposeLoop(Assembler code, Type stored) {
        this.code = code;
        this.procedure = new Procedure(code, 2, 0, 3);
        this.stored = stored;
        square = new Square(code, stored);
    }

    static Procedure emit(Assembler code, Type stored) {
        var loop = new TransposeLoop(code, stored);
        loop.emit();
        return loop.procedure;
    }

    private void emit() {
        int side = square.side;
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
        Label step = code.here();
        code.loadAddress(from, new Address(firstRow, 0).indexed(procedure.index, stored.bytes()));
        square.load(from, procedure.stride(SOURCE), below);
        for (int column = 0; column < side; column++) {
            code.storeVector(new Address(to, 0), square.column(column));
            code.apply(Arithmetic.ADD, to, procedure.stride(TARGET));
        }
        code.apply(Arithmetic.ADD, procedure.index, side);
        code.apply(Arithmetic.CMP, procedure.index, procedure.length);
        code.jump(Jump.JL, step);
        code.apply(Arithmetic.ADD, firstRow, below);
        code.apply(Arithmetic.ADD, procedure.pointer(TARGET), code.vectorBytes);
        code.apply(Arithmetic.SUB, procedure.rows, side);
        code.jump(Jump.JG, band);
    }
}
