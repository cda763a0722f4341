package dev.halfulp.internal.cpu.codegen;

import static dev.halfulp.internal.cpu.loop.ColumnChains.COLUMNS;
import static dev.halfulp.internal.cpu.loop.ColumnChains.ROW;
import static dev.halfulp.internal.cpu.loop.ColumnChains.SUMS;

import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.loop.ColumnChains;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Type;

/**
 * Writes the loop of {@link ColumnChains}. The contract makes a column's sum one chain of fma, so a lane must keep to one column. Each
 * {@link Square} of the matrix is therefore transposed in registers, and used at once.
 */
final class ColumnChainLoop {
    private final Assembler code;
    private final Procedure procedure;
    private final Type stored;
    private final Type type;
    private final Square square;

    /** The start of the band of columns, and of the left row. */
    private final Register band;

    private final Register row;

    /** The last term at which a whole square of the current block can start. */
    private final Register limit;

    /** The bytes from a column to the same column of the next band. */
    private final Register next;

    private ColumnChainLoop(Assembler code, Type stored) {
        this.code = code;
        this.stored = stored;
        procedure = new Procedure(code, ColumnChains.ARRAYS, 0, 4);
        type = stored.arithmetic();
        square = new Square(code, stored);
        band = procedure.spare(0);
        row = procedure.spare(1);
        limit = procedure.spare(2);
        next = procedure.spare(3);
    }

    static Procedure emit(Assembler code, Type stored) {
        var loop = new ColumnChainLoop(code, stored);
        loop.emit();
        return loop.procedure;
    }

    private void emit() {
        int columns = ColumnChains.VECTORS * square.side;
        code.load(band, procedure.pointer(COLUMNS));
        code.load(row, procedure.pointer(ROW));
        code.load(next, procedure.stride(COLUMNS));
        for (int spanned = 1; spanned < columns; spanned *= 2) {
            code.apply(Arithmetic.ADD, next, next);
        }
        Label nextBand = code.here();
        code.apply(Arithmetic.XOR, procedure.index, procedure.index);
        Label nextBlock = code.here();
        block();
        code.apply(Arithmetic.CMP, procedure.index, procedure.length);
        code.jump(Jump.JL, nextBlock);
        code.apply(Arithmetic.ADD, band, next);
        code.apply(Arithmetic.ADD, procedure.pointer(SUMS), columns * type.bytes());
        code.apply(Arithmetic.SUB, procedure.rows, columns);
        code.jump(Jump.JG, nextBand);
    }

    /** Adds the chains of the block at the index to the sums, and moves the index to its end. */
    private void block() {
        var whole = new Label();
        var tail = new Label();
        var done = new Label();
        for (int vector = 0; vector < ColumnChains.VECTORS; vector++) {
            code.clearVector(chain(vector));
        }
        code.loadAddress(limit, new Address(procedure.index, Contraction.BLOCK));
        code.apply(Arithmetic.CMP, limit, procedure.length);
        code.jump(Jump.JLE, whole);
        code.load(limit, procedure.length);
        code.bind(whole);
        code.apply(Arithmetic.SUB, limit, square.side);
        code.apply(Arithmetic.CMP, procedure.index, limit);
        code.jump(Jump.JG, tail);
        Label step = code.here();
        take(false);
        code.apply(Arithmetic.CMP, procedure.index, limit);
        code.jump(Jump.JLE, step);

        // The last square ends where the row does, and skips the terms that have been taken.
        code.bind(tail);
        code.move(procedure.overrun, procedure.index);
        code.apply(Arithmetic.SUB, procedure.overrun, limit);
        code.apply(Arithmetic.CMP, procedure.overrun, square.side);
        code.jump(Jump.JE, done);
        code.move(procedure.index, limit);
        take(true);

        code.bind(done);
        code.load(procedure.temporary, procedure.pointer(SUMS));
        for (int vector = 0; vector < ColumnChains.VECTORS; vector++) {
            var sums = new Address(procedure.temporary, vector * code.vectorBytes);
            code.addFloats(type, chain(vector), sums, square.free());
            code.storeVector(sums, chain(vector));
        }
    }

    /** Each vector of chains takes in the square at the index, which then moves past it. */
    private void take(boolean skipsOverrun) {
        Register from = procedure.temporary;
        // The processor follows these streams by itself, and prefetches only slow it.
        code.loadAddress(from, new Address(band, 0).indexed(procedure.index, stored.bytes()));
        for (int vector = 0; vector < ColumnChains.VECTORS; vector++) {
            square.load(from, procedure.stride(COLUMNS), null);
            for (int term = 0; term < square.side; term++) {
                var skipped = new Label();
                if (skipsOverrun) {
                    code.apply(Arithmetic.CMP, procedure.overrun, term);
                    code.jump(Jump.JG, skipped);
                }
                code.broadcast(
                        type,
                        square.free(),
                        new Address(row, term * type.bytes()).indexed(procedure.index, type.bytes()));
                code.addProducts(type, chain(vector), square.free(), square.column(term));
                code.bind(skipped);
            }
        }
        code.apply(Arithmetic.ADD, procedure.index, square.side);
    }

    private int chain(int vector) {
        return square.side + 1 + vector;
    }
}
