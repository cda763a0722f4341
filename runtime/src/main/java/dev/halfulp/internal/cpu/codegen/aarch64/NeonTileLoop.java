package dev.halfulp.internal.cpu.codegen.aarch64;

import static dev.halfulp.internal.cpu.codegen.Assembler.NONE;
import static dev.halfulp.internal.cpu.codegen.aarch64.NeonOpcode.*;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.codegen.TileSums;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Summation;

/**
 * Writes the micro-kernel of a {@link Tile}, of up to 6 rows and 4 vectors. Its 24 sums leave a register for each left row, from whose
 * lanes fmla takes a factor, and two for the panel.
 */
final class NeonTileLoop {
    static final int VECTORS = 4;

    private static final Register PANEL = ArmAbi.spare(0);
    private static final Register SUMS = ArmAbi.spare(1);
    private static final Register AHEAD = ArmAbi.spare(2);
    private static final Register PACE = ArmAbi.spare(3);
    private static final Register FIRST_OF_PANEL = ArmAbi.spare(4);

    /** In bytes: the length of the left rows. The index, and the end of a chain's block, count bytes too. */
    private static final Register END = ArmAbi.spare(5);

    private static final Register END_OF_BLOCK = ArmAbi.OVERRUN;
    private static final Register TURN = ArmAbi.OVERRUN;
    private static final int FIRST_ROW = 6;

    private static final int LEFT = Tile.ROWS * VECTORS;
    private static final int RIGHT = LEFT + Tile.ROWS;

    private final ArmAssembler code;
    private final Procedure procedure;
    private final Tile tile;
    private final int bytes;
    private final int rowOfPanel;
    private final TileSums sums;

    private NeonTileLoop(ArmAssembler code, Tile tile) {
        this.code = code;
        this.procedure = new Procedure(code, Tile.ARRAYS, Tile.SCALARS, FIRST_ROW + tile.rows() + 1);
        this.tile = tile;
        bytes = tile.type().bytes();
        rowOfPanel = tile.vectors() * code.vectorBytes;
        sums = new TileSums(procedure, tile, SUMS);
    }

    static Procedure emit(ArmAssembler code, Tile tile) {
        var loop = new NeonTileLoop(code, tile);
        loop.emit();
        return loop.procedure;
    }

    private void emit() {
        code.load(END, procedure.length);
        for (int size = 1; size < bytes; size *= 2) {
            code.apply(Arithmetic.ADD, END, END);
        }
        aim();
        Label[] loops = sums.beginPanels(FIRST_OF_PANEL);
        code.move(PANEL, FIRST_OF_PANEL);
        code.load(row(0), procedure.pointer(Tile.LEFT));
        for (int row = 1; row < tile.rows(); row++) {
            code.move(row(row), row(row - 1));
            code.apply(Arithmetic.ADD, row(row), procedure.stride(Tile.LEFT));
        }
        if (tile.order() == Tile.Order.CHAIN) {
            chains();
        } else {
            lanes();
        }
        sums.store();
        sums.endPanels(loops, FIRST_OF_PANEL);
    }

    /**
     * Sets up the prefetch pointer. With nothing to prefetch it points at the first panel, because prefetching an
     * unmapped address would walk the page tables.
     */
    private void aim() {
        var aimed = new Label();
        code.load(AHEAD, procedure.pointer(Tile.AHEAD));
        code.load(PACE, procedure.stride(Tile.AHEAD));
        code.apply(Arithmetic.CMP, PACE, 0);
        code.jump(Jump.JNE, aimed);
        code.load(AHEAD, procedure.pointer(Tile.PANELS));
        code.bind(aimed);
    }

    private void prefetch(int lines, int paces) {
        for (int line = 0; line < lines; line++) {
            code.prefetch(2, new Address(AHEAD, line * Assembler.CACHE_LINE));
        }
        code.loadAddress(AHEAD, new Address(AHEAD, 0).indexed(PACE, paces));
    }

    private void chains() {
        Address adds = procedure.newSlot();
        code.load(procedure.temporary, procedure.scalar(Tile.ADDS));
        code.store(adds, procedure.temporary);
        code.move(procedure.index, 0);

        Label block = code.here();
        var whole = new Label();
        code.loadAddress(END_OF_BLOCK, new Address(procedure.index, Contraction.BLOCK * bytes));
        code.apply(Arithmetic.CMP, END_OF_BLOCK, END);
        code.jump(Jump.JLE, whole);
        code.move(END_OF_BLOCK, END);
        code.bind(whole);
        for (int sum = 0; sum < sums.count; sum++) {
            code.clearVector(sum);
        }
        steps(code.vectorBytes / bytes);
        steps(1);
        sums.addEarlier(adds);

        var done = new Label();
        code.apply(Arithmetic.CMP, procedure.index, END);
        code.jump(Jump.JGE, done);
        sums.store();
        code.apply(Arithmetic.ADD, adds, 1);
        code.jump(Jump.JMP, block);
        code.bind(done);
        code.loadVector(LEFT, procedure.constants.repeated(tile.type().encode(Double.NaN), bytes));
        for (int sum = 0; sum < sums.count; sum++) {
            code.vector(FCMEQ, bytes, RIGHT, sum, sum);
            code.vector(BIF, 1, sum, LEFT, RIGHT);
        }
    }

    /** A loop that takes some terms of a chain at a time, for as long as the block has that many. */
    private void steps(int terms) {
        var end = new Label();
        code.loadAddress(procedure.temporary, new Address(END_OF_BLOCK, -terms * bytes));
        code.apply(Arithmetic.CMP, procedure.index, procedure.temporary);
        code.jump(Jump.JG, end);
        Label top = code.here();
        multiply(terms, false);
        prefetch(Math.ceilDiv(terms * Tile.streamedBytes(code.vectorBytes), Assembler.CACHE_LINE), terms);
        advance(terms, terms);
        code.apply(Arithmetic.CMP, procedure.index, procedure.temporary);
        code.jump(Jump.JLE, top);
        code.bind(end);
    }

    private void lanes() {
        Register stack = ArmAbi.spare(FIRST_ROW + tile.rows());
        Address firstOfLane = sums.offsetOfLane(TURN);
        Label turn = sums.beginTurns(TURN, stack);
        code.load(procedure.index, firstOfLane);
        prefetch(Tile.ROWS, 1);

        // A product in place of an fma with +0 can change only the sign of a zero, which the last addition drops.
        var end = new Label();
        stepOfLane(true);
        code.jump(Jump.JGE, end);
        Label top = code.here();
        stepOfLane(false);
        code.jump(Jump.JL, top);
        code.bind(end);
        sums.endTurns(turn, TURN, stack);
        sums.addEarlier(procedure.scalar(Tile.ADDS));
    }

    private void stepOfLane(boolean first) {
        if (tile.order() == Tile.Order.LANES) {
            multiply(1, first);
        } else {
            squareDifferences(first);
        }
        advance(1, Summation.LANES);
        code.apply(Arithmetic.CMP, procedure.index, END);
    }

    private void advance(int rowsOfPanel, int elements) {
        code.loadAddress(PANEL, new Address(PANEL, rowsOfPanel * rowOfPanel));
        code.loadAddress(procedure.index, new Address(procedure.index, elements * bytes));
    }

    /** Multiplies and accumulates some consecutive terms. Those of each left row lie in one register. */
    private void multiply(int terms, boolean first) {
        for (int row = 0; row < tile.rows(); row++) {
            code.transfer(true, terms * bytes, LEFT + row, element(row));
        }
        for (int term = 0; term < terms; term++) {
            for (int vector = 0; vector < tile.vectors(); vector++) {
                var source = new Address(PANEL, term * rowOfPanel + vector * code.vectorBytes);
                if (vector % 2 == 0 && vector + 1 < tile.vectors()) {
                    code.loadPair(RIGHT, source);
                } else if (vector % 2 == 0) {
                    code.loadVector(RIGHT, source);
                }
                for (int row = 0; row < tile.rows(); row++) {
                    NeonOpcode opcode = first ? FMUL_ELEMENT : FMLA_ELEMENT;
                    code.vector(opcode, bytes, row * tile.vectors() + vector, RIGHT + vector % 2, LEFT + row, term);
                }
            }
        }
    }

    /** fsub takes no lane for an operand, so here the panel's row has four registers, and each element is spread over one. */
    private void squareDifferences(boolean first) {
        int element = RIGHT;
        int difference = RIGHT + 1;
        for (int vector = 0; vector < tile.vectors(); vector++) {
            code.loadVector(LEFT + vector, new Address(PANEL, vector * code.vectorBytes));
        }
        for (int row = 0; row < tile.rows(); row++) {
            code.broadcast(bytes, element, element(row));
            for (int vector = 0; vector < tile.vectors(); vector++) {
                code.vector(FSUB, bytes, difference, element, LEFT + vector);
                code.vector(first ? FMUL : FMLA, bytes, row * tile.vectors() + vector, difference, difference, NONE);
            }
        }
    }

    private Address element(int row) {
        return new Address(row(row), 0).indexed(procedure.index, 1);
    }

    private static Register row(int row) {
        return ArmAbi.spare(FIRST_ROW + row);
    }
}
